"""Small invented treebanks, written in a line."""

CHAIN = "hat/0/root feather/1/nmod goose/2/nmod:of fed/1/acl:relcl"


def conllu(path, *sentences, comments=""):
    """Each word is form/head/relation, and perhaps /features."""

    def line(number, word):
        form, head, relation, *features = word.split("/")
        upos = "PUNCT" if relation == "punct" else "NOUN"
        return (
            f"{number}\t{form}\t_\t{upos}\t_\t"
            f"{features[0] if features else '_'}\t{head}\t{relation}\t_\t_\n"
        )

    blocks = [
        "".join(line(*pair) for pair in enumerate(sentence.split(), 1)) for sentence in sentences
    ]
    path.write_text(
        "".join(f"{comments}# sent_id = s{i}\n{block}\n" for i, block in enumerate(blocks))
    )
    return path


def chat(path, *turns, child="CHI Target_Child", age="2;06.00", corpus="toy"):
    """Each turn is a speaker, a %mor tier and a %gra tier."""
    header = (
        f"@Begin\n@Participants:\t{child}, MOT Mother\n"
        f"@ID:\teng|{corpus}|CHI|{age}||||Target_Child|||\n"
    )
    lines = [f"*{who}:\tw . \x151_2\x15\n%mor:\t{mor} .\n%gra:\t{gra}\n" for who, mor, gra in turns]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(header + "".join(lines))
    return path

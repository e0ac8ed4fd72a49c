"""What goes into the PDF. These tests stop at the LaTeX source, so they need no TeX."""

import re

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from book._tools import pdf
from tests.site import small_book

TEXT = """
# A chapter

```{prf:lemma}
Small.
```

```{prf:theorem} Large
:label: large
So λ is large.
```

```{dropdown} A folded question
A folded answer, from {prf:ref}`large`.
```

<details><summary>A folded hint</summary>

Look again.

</details>

| name | size |
|---|--:|
| short | 1 |

| name | meaning |
|---|---|
| long | So many words that, whatever else may stand in this row, they cannot fit on a line. |
"""


@pytest.fixture(scope="module")
def tex(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    table = pd.DataFrame({"share_%": [-1.5]}, index=["PC1"])
    output = new_output("display_data", {"text/html": table.to_html(), "text/plain": repr(table)})
    hidden = new_code_cell("drawing", metadata={"tags": ["hide-input"]}, outputs=[output])
    one, two, three = (new_output("stream", text=text) for text in ("fir", "st\n", "last\n"))
    formula = new_output("display_data", {"text/latex": "$middle$"})
    shown = new_code_cell("mathematics", outputs=[one, two, formula, three])
    sentence = {"text/html": "<blockquote><p>We kept 69%.</p></blockquote>", "text/plain": "plain"}
    step = new_code_cell("step", outputs=[new_output("display_data", sentence)])
    small_book.write(folder, [new_markdown_cell(TEXT), shown, hidden, step])
    return (small_book.build(folder, "latex") / "pca-course.tex").read_text("utf-8")


def test_the_front_page_takes_no_chapter_number(tex):
    assert re.findall(r"\\(?:chapter|bookpart)\{(.*?)\}", tex) == ["I. Only", "A chapter"]


def test_statements_share_one_counter_and_can_be_linked_to(tex):
    assert re.findall(r"(?:Lemma|Theorem) [\d.]+", tex) == ["Lemma 1.1", *["Theorem 1.2"] * 2]
    assert r"\label{\detokenize{book/chapter:large}}" in tex


def test_folded_text_is_printed_and_folded_code_is_not(tex):
    for text in ("A folded question", "A folded answer", "A folded hint", "Look again"):
        assert text in tex
    assert "mathematics" in tex
    assert "drawing" not in tex


def test_printed_text_is_joined_and_keeps_its_place_among_the_outputs(tex):
    assert re.search(r"\{first\}\n.*middle.*\{last\}\n", tex, re.DOTALL)


def test_a_data_frame_is_typeset_as_a_table(tex):
    assert r"\booktable{lr}{ & share\_\%\\}{PC1 & −1.5\\}" in tex


def test_columns_keep_their_alignment_and_only_a_long_one_wraps(tex):
    assert re.findall(r"\\begin\{tabulary\}.*\{(\w+)\}", tex) == ["lr", "lL"]


def test_the_sentences_of_the_checklist_are_typeset_as_text(tex):
    assert re.search(r"\{quotation\}\s+\\sphinxAtStartPar\s+We kept 69\\%\.", tex)


def test_greek_in_prose_gets_a_font_that_has_it(tex):
    assert r"So \DUrole{symbol}{λ} is large" in tex


def test_without_tex_the_message_names_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"apt-get install .*texlive-xetex latexmk .*ipaexfont"):
        pdf.main()


def test_a_lost_character_and_a_visible_overhang_count_as_flaws():
    lost = "Missing character: There is no ᵀ (U+1D40) in font Pagella!"
    wide = r"Overfull \hbox (31.2pt too wide) in paragraph at lines 7--9"
    slight = r"Overfull \hbox (0.4pt too wide) in paragraph at lines 1--2"
    assert pdf.flaws("\n".join([lost, slight, wide, lost])) == [lost, wide]

"""The generator refuses a faulty row of data/ops, naming its file and line."""

import shutil
import subprocess

import pytest

FAULTY_ROWS = [
    ("ops", "Relu,activation,published,,,", "duplicate"),
    ("ops", "New Op,x,none,,,", "one word"),
    ("ops", "New,x,published,,,", "operands.csv"),
    ("ops", "New,x,none,,2.x,", "2.26..2.40"),
    ("ops", "New,x,none,,2.40..2.30,", "2.26..2.40"),
    ("operands", "Rule,in[1],x,no,,,,,,", "unknown op"),
    ("operands", "Relu,input1,x,no,,,,,,", "like in[1]"),
    ("operands", "Relu,in[2],x,no,,,,,,", "no gaps"),
    ("operands", "Relu,in[1],x,no,5..4,,,,,", "rank must be"),
    ("operands", "Relu,in[1],x,no,3,[B C],,,,", "disagree"),
    ("operands", "Relu,in[1],x,no,,[B C,,,,", "like [B H W C]"),
    ("operands", "Relu,in[1],x,no,,[B ... C],,,,", "a dimension"),
    ("operands", "Relu,in[1],x,no,,[K*0],,,,", "a dimension"),
    ("operands", "Relu,in[1],x,no,,[" + " ".join("1" * 33) + "],,,,", "more than 32"),
    ("operands", "Relu,in[1],x,no,,,INT_7,,,", "unknown datatype"),
    ("operands", "Relu,in[1],x,no,,,,in[4],,", "no operand"),
    ("params", "Relu,k,INT_7,,no,,,,,", "unknown datatype"),
    ("params", "Relu,k,INT_32,[N],no,,,,,", "only numbers"),
    ("params", "Relu,k,INT_32,,unless j,,,,,", "no parameter"),
    ("params", "Relu,k,INT_32,,no,FAST,,,,", "a default"),
    ("params", "Relu,k,INT_32,,no,,1-4,,,", "range must be"),
    ("params", "Relu,k,INT_32,,no,,1..4x,,,", "expected a number"),
    ("params", "Pad,k,INT_32,,no,,,,scheme,", "like mode=A|B"),
    ("params", "Pad,k,INT_32,,no,,,,scheme=WRAP,", "no value"),
    ("enums", "Pad,scheme,WRAP,9,", "count up"),
    ("enums", "Pad,scheme,WRAP,32,", "0 to 31"),
    ("enums", "Pad,manner,WRAP,0,", "no parameter"),
    ("enforcement", "Rule,htp,output-shape,,warning,seen", "unknown op"),
    ("enforcement", "Relu,htp,shape,,warning,seen", "unknown rule"),
    ("enforcement", "Relu,htp,output-shape,,warning,", "evidence"),
]


@pytest.mark.parametrize(("name", "row", "complaint"), FAULTY_ROWS)
def test_a_faulty_row_fails_the_build(root, build, tmp_path, name, row, complaint):
    for folder in ("ops", "rules"):
        shutil.copytree(root / "data" / folder, tmp_path / folder)
    file = tmp_path / "ops" / f"{name}.csv"
    lines = [*file.read_text().splitlines(), row]
    file.write_text("\n".join(lines))

    command = [build / "src" / "gen" / "qnnlint-gen", "opdefs", tmp_path, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)

    assert done.returncode == 1
    assert done.stderr.startswith(f"{file}:{len(lines)}: ")
    assert complaint in done.stderr

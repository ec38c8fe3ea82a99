from types import ModuleType

import numpy as np
import pytest

from limo.datasets import load
from limo.datasets.companions import label_file
from limo.datasets.loading import load_parts
from limo.datasets.options import NO_LABELS, Options
from limo.datasets.readers import arff, arff_syntax

HEADER = "@relation 'r: -C -1'\n@attribute x numeric\n@attribute y {0,1}\n@data\n"


def xml(*names):
    labels = "".join(f'<label name="{name}"></label>' for name in names)
    return f'<?xml version="1.0"?>\n<labels xmlns="urn:labels">{labels}</labels>'


def test_an_omitted_sparse_value_is_the_first_declared(write):
    text = (
        "@relation r\n@attribute flag {1,0}\n@attribute site {7,3,5}\n@attribute y {1,0}\n"
        "@data\n{}\n{0 0, 1 5, 2 0}\n1,3,1\n"
    )
    data = load(write("d.arff", text), ["y"])
    assert data.feature_names == ["flag", "site=7", "site=3", "site=5"]
    assert data.X.toarray().tolist() == [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 1, 0]]
    assert data.Y.tolist() == [[1], [0], [1]]
    assert data.X.indices.dtype == np.int32


def test_names_match_with_or_without_their_escapes(write):
    text = (
        "@relation r\n@attribute 'Jay\\'s 5% call' {0,1}\n@attribute x real\n"
        "@attribute m\\'usica {0,1}\n@data\n1,2.5,0\n"
    )
    data = load(write("d.arff", text), write("l.xml", xml("m\\'usica", "Jay's 5% call")))
    assert data.label_names == ["Jay's 5% call", "m\\'usica"]
    assert (data.X.tolist(), data.Y.tolist()) == ([[2.5]], [[1, 0]])


def test_loose_syntax_is_read_and_integers_are_not_truncated(write):
    text = (
        "My data\n\t@RELATION\tmy data -C 1\n@Attribute\ty\t{ no , yes } % label\n\n"
        "@ATTRIBUTE \"a b\"  Integer\n@attribute c{'x, y', z}\n@DATA \n"
        "yes , 2.5 , 'x, y' % first\n\nno\t3\tz\n"
    )
    data = load(write("d.arff", text))
    assert data.feature_names == ["a b", "c=z"]
    assert (data.X.tolist(), data.Y.tolist()) == ([[2.5, 0], [3, 1]], [[1], [0]])


@pytest.mark.parametrize("name", ["d.arff", "d-train.arff", "d-train-sparse.arff.gz"])
def test_an_xml_file_beside_the_data_wins_over_meka(write, name):
    path = write(name, HEADER + "1,0\n")
    assert (load(path).label_names, label_file(path, None)) == (["y"], None)
    beside = write("d.xml", xml("x"))
    assert (load(path).label_names, label_file(path, None)) == (["x"], beside)
    assert label_file(path, ["y"]) is None


def test_missing_features_are_nan_with_a_notice(write):
    text = HEADER.replace("numeric", "{a,b,c}") + "?,1\nb,0\n"
    with pytest.warns(UserWarning, match="missing feature values"):
        data = load(write("d.arff", text))
    np.testing.assert_array_equal(data.X, [[np.nan] * 3, [0, 1, 0]])


def test_parts_are_aligned_by_name_and_category(write):
    train = write("a.arff", HEADER.replace("numeric", "{u,v}") + "v,1\n")
    test = write("b.arff", "@relation r\n@attribute y {0,1}\n@attribute x {w,u}\n@data\n{}\n1,u\n")
    data, sizes = load_parts([train, test])
    assert (sizes, data.feature_names) == ([1, 2], ["x=u", "x=v", "x=w"])
    assert data.X.toarray().tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert data.categories == {"x": ["u", "v", "w"]}
    assert data.Y.tolist() == [[1], [0], [1]]
    with pytest.raises(ValueError, match="'x' is numeric here, but nominal"):
        load_parts([train, write("c.arff", HEADER + "1,1\n")])


def test_a_string_attribute_must_be_ignored(write):
    path = write(
        "d.arff", HEADER.replace("@attribute x", "@attribute by string\n@attribute x") + "a,2,1"
    )
    with pytest.raises(ValueError, match=r"line 2: .*`ignore`"):
        load(path)
    assert load(path, ignore="by").X.tolist() == [[2]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "1,0\n1,?\n", "line 6: 'y' is empty, but a label may not be missing"),
        (HEADER + "1,2\n", "line 5: 'y' is '2', not one of"),
        (HEADER + "abc,1\n", "line 5: 'x' is 'abc'"),
        (HEADER + "1_0,1\n", "line 5: 'x' is '1_0'"),
        (HEADER + "1e999,1\n", "line 5: .* finite"),
        (HEADER + "1,5,1\n", "line 5: .* 3 values, but 2 attributes"),
        (HEADER + "{2 1}\n", "line 5: .* index past 1"),
        (HEADER + "{0 1, 0 2}\n", "line 5: .* twice"),
        (HEADER + "{0 1, 1\n", "line 5: cannot read"),
        (HEADER + "{0 1}, {5}\n", "line 5: cannot read"),
        (HEADER, "no rows"),
        (HEADER.replace("{0,1}", "{" + "a," * 99), "line 3: the type of 'y' is unknown"),
        (HEADER.replace("{0,1}", "{0,'1}"), "line 3: cannot read the list"),
        (HEADER.replace("{0,1}", "{}"), "line 3: cannot read the list"),
        (
            HEADER.replace("{0,1}", "real") + "1,0\n1,-1\n",
            "line 6: 'y' is '-1', but other labels are '0'",
        ),
        (HEADER.replace("{0,1}", "real") + "1,0.5\n", "line 5: 'y' is '0.5', but a label must be"),
        (HEADER.replace("{0,1}", "{a,b}") + "1,a\n", "line 3: the label 'y' is declared"),
        (HEADER.replace("@attribute x", "@atribute x"), "line 2: expected @relation"),
        (HEADER.replace(" y ", " x "), "line 3: 'x' was declared at line 2"),
        (HEADER.replace("-1", "2") + "1,0\n", "does not fit"),
        (HEADER.replace(": -C -1", "") + "1,0\n", "give `labels`"),
    ],
)
def test_faults_are_named(write, text, cause):
    with pytest.raises(ValueError, match=rf"d\.arff.*{cause}"):
        load(write("d.arff", text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (xml("yy"), "did you mean 'y'"),
        (xml("y", "y"), "twice"),
        (xml(), "no <label"),
        (xml("y")[:-3], "line 2: bad XML"),
        ('<!DOCTYPE l [<!ENTITY e "y">]><labels><label name="&e;"/></labels>', "entities"),
    ],
)
def test_faults_of_the_xml_file_are_named(write, text, cause):
    with pytest.raises(ValueError, match=cause):
        load(write("d.arff", HEADER + "1,0\n"), write("l.xml", text))


@pytest.mark.parametrize("values", ["{0 1}", "{ '0'\t'1' }", "{0,1,}"])
def test_spaces_and_trailing_commas_as_weka_reads_them(write, values):
    text = HEADER.replace("{0,1}", values) + "1.5,1,\n2.5,0 , \n{0 3,1 1,},\n"
    data = load(write("d.arff", text))
    assert (data.X.toarray().tolist(), data.Y.tolist()) == ([[1.5], [2.5], [3]], [[1], [0], [1]])


def test_an_extra_comma_is_counted(write):
    text = HEADER.replace("@attribute x", "@attribute a numeric\n@attribute x") + "1,0,,1\n"
    with pytest.raises(ValueError, match="line 6: the row has 4 values, but 3 attributes"):
        load(write("d.arff", text))


def test_string_attributes_as_texts(write):
    path = write("d.arff", HEADER.replace("numeric", "string") + "'it\\'s 5%,\\nok',1\n?,0\n{1 1}")
    data = load(path, text="x")
    assert (data.texts, data.X.shape) == ({"x": ["it's 5%,\nok", "", ""]}, (3, 0))
    with pytest.raises(ValueError, match="'x', which is numeric, not a string"):
        load(write("d.arff", HEADER + "1,0\n"), text="x")


@pytest.mark.parametrize(
    ("declared", "values"),
    [
        ("protein {" + ",".join(f"p{at}" for at in range(40)) + "}", [f"p{n}" for n in range(40)]),
        ("patient_id integer", [907, 12]),
        ("case numeric", range(40)),
    ],
    ids=["nominal", "by name", "by values"],
)
def test_an_identifier_is_left_out_unless_it_is_kept(write, declared, values):
    name, header = declared.split()[0], HEADER.replace("x numeric", declared)
    with pytest.raises(ValueError, match=rf"no feature is left: '{name}'.*`keep`"):
        load(write("d.arff", header + "".join(f"{value},1\n" for value in values)))
    header = header.replace("@attribute y", "@attribute x real\n@attribute y")
    path = write("d.arff", header + "".join(f"{value},0.5,1\n" for value in values))
    data = load(path)
    assert (data.feature_names, data.categories) == (["x"], {})
    assert (
        f"'{name}' looks like an identifier, and was left out; name it in `keep` to use it"
        in data.notes
    )
    assert load(path, keep=name).feature_names[0].startswith(name)


def test_a_string_with_the_name_of_an_identifier_is_left_out(write):
    header = HEADER.replace("@attribute x", "@attribute id string\n@attribute x")
    assert load(write("d.arff", header + "a,2,1")).X.tolist() == [[2]]


def test_categories_are_given_in_the_order_of_their_encoding(write):
    declared = "plan {paid,free}\n@attribute flag {0,1}\n@attribute odd {1,0}"
    data = load(write("d.arff", HEADER.replace("x numeric", declared) + "free,1,1,0\n"))
    assert data.categories == {"plan": ["paid", "free"], "odd": ["1", "0"]}


def test_the_count_of_the_word_id_is_no_identifier(write):
    data = load(write("d.arff", HEADER.replace(" x ", " id ") + "0,1\n3,0\n0,1\n"))
    assert not any("identifier" in note for note in data.notes)


def test_features_alone(write):
    data, _ = arff.read([write("d.arff", HEADER + "2,1\n")], NO_LABELS, Options())
    assert (data.X.tolist(), data.Y.shape) == ([[2, 1]], (1, 0))


def test_the_unrelated_arff_package_is_named(write, monkeypatch):
    monkeypatch.setattr(arff_syntax, "arff", ModuleType("arff"))
    with pytest.raises(ValueError, match="pip uninstall arff"):
        load(write("d.arff", HEADER + "1,0\n"))

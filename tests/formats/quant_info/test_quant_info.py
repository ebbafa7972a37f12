import json

from formats.xmodel.wire import Op, write
from harness import corpus, inspect, tensorloupe


def fix(name, fix_point):
    attrs = {"fix_point": fix_point, "bit_width": 8, "if_signed": True, "round_mode": "DPU_ROUND"}
    return Op(f"{name}_fix", "fix", {"input": [name]}, attrs)


def annotated(folder, settings):
    source = {"shape": [], "data_type": "FLOAT32"}
    ops = [
        Op("Net__a_b", "data", attrs=source),
        fix("Net__a_b", 6),
        Op("Net__c", "relu", {"input": ["Net__a_b_fix"]}),
        fix("Net__c", 4),
    ]
    (folder / "net.xmodel").write_bytes(write(ops))
    (folder / "settings").write_text(json.dumps({"param": {}, "output": settings}))
    return json.loads(tensorloupe("inspect", folder / "net.xmodel", folder / "settings", "--json").stdout)


def test_pairs_are_bare_listed_or_null(tmp_path):
    settings = {"param": {"old": [8.0, 7.0], "new": [[4, -1]]}, "output": {"two": [[8, 1], None], "raw": [8, None]}}
    (tmp_path / "q.json").write_text(json.dumps(settings | {"version": "3.5"}))
    table = inspect(tmp_path / "q.json")
    assert (table["format"], table["version"]) == ("quant-info", "3.5")
    assert [(row["name"], row.get("bit_width"), row.get("range")) for row in table["quantization"]] == [
        ("old", 8, [-1, 127 / 128]),
        ("new", 4, [-16, 14]),
        ("two", 8, [-64, 63.5]),
        ("two", None, None),
        ("raw", 8, None),
    ]


def test_settings_annotate_nodes_and_show_where_they_differ(tmp_path):
    model = annotated(tmp_path, {"Net::a.b": [[8, 6]], "Net::c": [[8, 5]], "Net::gone": [[8, 1]]})
    assert [node["annotations"]["quant_info"]["fix_point"] for node in model["graphs"][0]["nodes"]] == [6, 6, 5, 5]
    assert [(one["severity"], one["node"]) for one in model["diagnostics"]] == [
        ("warning", "Net__c_fix"),
        ("note", None),
    ]


def test_numbered_outputs_are_paired_in_order_only_if_all_agree(tmp_path):
    for last, nodes in ((4, ["Net__a_b_fix", "Net__c_fix"]), (3, [None, None])):
        model = annotated(tmp_path, {"Net::nndct_input_0": [[8, 6]], "Net::nndct_relu_1": [[8, last]]})
        assert [row.get("node") for row in model["quantization"]] == nodes


def test_a_real_pair_joins_on_every_parameter():
    files = [corpus(f"xmodel/zerodce/{name}") for name in ("ZeroDCEQ_int.xmodel", "quant_info.json")]
    rows = json.loads(tensorloupe("inspect", *files, "--json").stdout)["quantization"]
    named = json.loads(files[1].read_text())["param"]
    assert [row["name"] for row in rows if row["kind"] == "param" and "node" in row] == list(named)

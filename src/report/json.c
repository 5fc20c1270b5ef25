#include <math.h>

#include "report/formats.h"
#include "report/json_output.h"
#include "report/words.h"

static json_t *
edit_json(struct ql_output *out, const struct ql_edit *edit)
{
    json_t *json = json_pack("{so}", "tensor", ql_json_text(out, edit->tensor));

    if (edit->sets_datatype)
        ql_json_set(out, json, "data_type", json_integer(ql_datatypes[edit->datatype].code));
    if (edit->sets_scale && isfinite(edit->scale))
        ql_json_set(out, json, "scale", json_real(edit->scale));
    if (edit->sets_offset)
        ql_json_set(out, json, "offset", json_integer(edit->offset));
    return json;
}

static void
set_text(struct ql_output *out, json_t *object, const char *key, const char *text)
{
    if (text)
        ql_json_set(out, object, key, ql_json_text(out, text));
}

static json_t *
fix_json(struct ql_output *out, const struct ql_finding *finding)
{
    json_t *json = json_object();

    set_text(out, json, "text", finding->fix);
    if (finding->edit_count) {
        json_t *edits = json_array();

        for (size_t i = 0; i < finding->edit_count; i++)
            ql_json_append(out, edits, edit_json(out, &finding->edits[i]));
        ql_json_set(out, json, "edits", edits);
    }
    return json;
}

static json_t *
finding_json(struct ql_output *out, const struct ql_finding *finding)
{
    json_t *json = json_object();

    set_text(out, json, "rule", finding->rule);
    set_text(out, json, "severity", ql_severity_word(finding->severity));
    set_text(out, json, "node", finding->node);
    set_text(out, json, "op", finding->op);
    set_text(out, json, "onnx_op", finding->onnx_op);
    set_text(out, json, "operand", finding->operand);
    set_text(out, json, "tensor", finding->tensor);
    set_text(out, json, "tensor_type", finding->tensor_type);
    if (finding->line)
        ql_json_set(out, json, "line", json_integer(finding->line));
    set_text(out, json, "message", finding->message);
    set_text(out, json, "actual", finding->actual);
    set_text(out, json, "expected", finding->expected);
    set_text(out, json, "source", finding->source);
    set_text(out, json, "cause", finding->cause);
    if (finding->fix || finding->edit_count)
        ql_json_set(out, json, "fix", fix_json(out, finding));
    if (finding->malformed)
        ql_json_set(out, json, "malformed", json_true());
    if (finding->baselined)
        ql_json_set(out, json, "baselined", json_true());
    return json;
}

static json_t *
onnx_json(struct ql_output *out, const struct ql_result *result)
{
    json_t *names = json_array();

    for (size_t i = 0; i < result->onnx.cpu_node_count; i++)
        ql_json_append(out, names, ql_json_text(out, result->onnx.cpu_nodes[i]));
    return json_pack("{sb so}", "loads", result->onnx.loads, "cpu_nodes", names);
}

static json_t *
result_json(struct ql_output *out, const struct ql_result *result)
{
    json_t *json = json_object();

    set_text(out, json, "file", result->file);
    ql_json_set(out, json, "target",
                json_pack("{ss? ss? ss? ss?}", "backend", result->target.backend, "soc",
                          result->target.soc, "arch", result->target.arch, "sdk",
                          result->target.sdk));
    set_text(out, json, "verdict", ql_verdict_word(result->verdict));
    set_text(out, json, "needs", result->needs);
    ql_json_set(out, json, "summary",
                json_pack("{sI sI sI sI}", "nodes", (json_int_t)result->summary.nodes, "rejected",
                          (json_int_t)result->summary.rejected, "unknown",
                          (json_int_t)result->summary.unknown, "partitions",
                          (json_int_t)result->summary.partitions));
    if (result->onnx.present)
        ql_json_set(out, json, "onnx", onnx_json(out, result));
    return json;
}

void
ql_write_json(struct ql_output *out, const struct ql_report *report)
{
    ql_json_open(out, json_pack("{si}", "format_version", 1), "results");
    for (size_t r = 0; r < report->result_count; r++) {
        const struct ql_result *result = report->results[r];

        ql_output_markup(out, r ? ",\n " : "\n ");
        ql_json_open(out, result_json(out, result), "findings");
        for (size_t i = 0; i < result->finding_count && !out->failure; i++)
            ql_json_element(out, i, finding_json(out, &result->findings[i]));
        ql_print(out, "]}");
    }
    ql_print(out, "]}\n");
}

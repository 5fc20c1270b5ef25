#include <errno.h>
#include <math.h>

#include "lint/causes.h"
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

static json_t *
fix_json(struct ql_output *out, const struct ql_finding *finding)
{
    json_t *json = json_object();

    ql_json_set_text(out, json, "text", finding->fix);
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

    ql_json_set_text(out, json, "rule", finding->rule);
    ql_json_set_text(out, json, "severity", ql_severity_name(finding->severity));
    ql_json_set_text(out, json, "node", finding->node);
    ql_json_set_text(out, json, "op", finding->op);
    ql_json_set_text(out, json, "onnx_op", finding->onnx_op);
    ql_json_set_text(out, json, "operand", finding->operand);
    ql_json_set_text(out, json, "tensor", finding->tensor);
    ql_json_set_text(out, json, "tensor_type", finding->tensor_type);
    if (finding->line)
        ql_json_set(out, json, "line", json_integer(finding->line));
    ql_json_set_text(out, json, "message", finding->message);
    ql_json_set_text(out, json, "actual", finding->actual);
    ql_json_set_text(out, json, "expected", finding->expected);
    ql_json_set_text(out, json, "source", finding->source);
    ql_json_set_text(out, json, "cause", finding->cause);
    if (finding->fix || finding->edit_count)
        ql_json_set(out, json, "fix", fix_json(out, finding));
    if (finding->malformed)
        ql_json_set(out, json, "malformed", json_true());
    if (finding->baselined)
        ql_json_set(out, json, "baselined", json_true());
    if (finding->fails_gate)
        ql_json_set(out, json, "fails_gate", json_true());
    return json;
}

static json_t *
onnx_json(struct ql_output *out, const struct ql_result *result)
{
    json_t *names = json_array();

    for (size_t i = 0; i < result->onnx.cpu_node_count; i++)
        ql_json_append(out, names, ql_json_text(out, result->onnx.cpu_nodes[i]));
    return json_pack("{sb so* so}", "loads", result->onnx.loads, "stopped_by",
                     ql_json_text(out, result->onnx.stopped_by), "cpu_nodes", names);
}

static json_t *
result_gate_json(const struct ql_result_gate *gate)
{
    return json_pack("{sb sb sb sI sI sI sI}", "passed", gate->passed, "over_fallback",
                     gate->over_fallback, "over_partitions", gate->over_partitions, "failing",
                     (json_int_t)gate->failing, "new", (json_int_t)gate->fresh, "baselined",
                     (json_int_t)gate->baselined, "ignored", (json_int_t)gate->ignored);
}

static json_t *
result_json(struct ql_output *out, const struct ql_report *report, size_t index)
{
    const struct ql_result *result = report->results[index];
    json_t *json = json_object();

    ql_json_set_text(out, json, "file", result->file);
    ql_json_set(out, json, "target",
                json_pack("{ss? ss? ss? ss?}", "backend", result->target.backend, "soc",
                          result->target.soc, "arch", result->target.arch, "sdk",
                          result->target.sdk));
    ql_json_set_text(out, json, "verdict", ql_verdict_name(result->verdict));
    ql_json_set_text(out, json, "needs", result->needs);
    ql_json_set(out, json, "summary",
                json_pack("{sI sI sI sI}", "nodes", (json_int_t)result->summary.nodes, "rejected",
                          (json_int_t)result->summary.rejected, "unknown",
                          (json_int_t)result->summary.unknown, "partitions",
                          (json_int_t)result->summary.partitions));
    if (result->onnx.present)
        ql_json_set(out, json, "onnx", onnx_json(out, result));
    if (report->gate)
        ql_json_set(out, json, "gate", result_gate_json(&report->gate->results[index]));
    return json;
}

static json_t *
cause_json(struct ql_output *out, const struct ql_cause *cause)
{
    const struct ql_finding *first = cause->findings[0];

    return json_pack("{so ss so sb sI s{sI sf sI}}", "rule", ql_json_text(out, first->rule),
                     "severity", ql_severity_name(first->severity), "cause",
                     ql_json_text(out, ql_finding_title(first)), "baselined", first->baselined,
                     "nodes", (json_int_t)cause->node_count, "gain", "nodes",
                     (json_int_t)cause->nodes_gained, "mac_share", cause->mac_share, "partitions",
                     (json_int_t)cause->partitions_saved);
}

static void
write_result(struct ql_output *out, const struct ql_report *report, size_t index)
{
    const struct ql_result *result = report->results[index];
    struct ql_causes causes = {0};

    if (!ql_causes_rank(result, &causes)) {
        ql_output_fail(out, ENOMEM);
        return;
    }
    ql_json_open(out, result_json(out, report, index), "causes");
    for (size_t i = 0; i < causes.count; i++)
        ql_json_element(out, i, cause_json(out, &causes.items[i]));
    ql_arena_free(&causes.arena);
    ql_print(out, "],\n  \"findings\": [");
    for (size_t i = 0; i < result->finding_count && !out->failure; i++)
        ql_json_element(out, i, finding_json(out, &result->findings[i]));
    ql_print(out, "]}");
}

static json_t *
gone_json(struct ql_output *out, const struct ql_baseline_entry *entry)
{
    json_t *json = json_object();

    ql_json_set_text(out, json, "file", entry->file);
    ql_json_set_text(out, json, "backend", entry->backend);
    ql_json_set_text(out, json, "chip", entry->chip);
    ql_json_set_text(out, json, "rule", entry->rule);
    ql_json_set_text(out, json, "node", entry->node);
    ql_json_set_text(out, json, "operand", entry->operand);
    return json;
}

static json_t *
budget_json(size_t budget)
{
    return budget == QL_NO_BUDGET ? json_null() : json_integer((json_int_t)budget);
}

static void
write_gate(struct ql_output *out, const struct ql_gate_outcome *gate)
{
    json_t *unmatched = json_array();
    json_t *json = json_pack("{sb ss so so}", "passed", gate->passed, "fail_on",
                             ql_severity_name(gate->limits.fail_on), "max_fallback",
                             budget_json(gate->limits.max_fallback), "max_partitions",
                             budget_json(gate->limits.max_partitions));

    ql_json_set_text(out, json, "baseline", gate->baseline_file);
    if (gate->baseline_updated)
        ql_json_set(out, json, "baseline_updated", json_true());
    ql_json_set_text(out, json, "config", gate->config_file);
    for (size_t i = 0; i < gate->override_count; i++) {
        if (gate->override_matches[i] == 0)
            ql_json_append(out, unmatched, ql_json_text(out, gate->overrides[i].label));
    }
    ql_json_set(out, json, "unmatched", unmatched);
    ql_json_open(out, json, "gone");
    for (size_t i = 0; i < gate->gone_count; i++)
        ql_json_element(out, i, gone_json(out, gate->gone[i]));
    ql_print(out, "]}");
}

void
ql_write_json(struct ql_output *out, const struct ql_report *report)
{
    ql_json_open(out, json_pack("{si}", "format_version", 1), "results");
    for (size_t i = 0; i < report->result_count; i++) {
        ql_output_markup(out, i ? ",\n " : "\n ");
        write_result(out, report, i);
    }
    ql_print(out, "]");
    if (report->gate) {
        ql_print(out, ",\n \"gate\": ");
        write_gate(out, report->gate);
    }
    ql_print(out, "}\n");
}

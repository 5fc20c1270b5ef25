#include "backend/record.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "model/error.h"
#include "model/severity.h"

enum {
    FORMAT_VERSION = 1,
};

/* JSON must be UTF-8 and a client's names need not be. NULL only when out of memory. */
static json_t *
text_json(const char *text)
{
    json_t *json = json_string(text);
    char *ascii = json ? NULL : strdup(text);

    if (ascii) {
        for (char *c = ascii; *c; c++)
            *c = (char)(*c & 0x80 ? '?' : *c);
        json = json_string(ascii);
        free(ascii);
    }
    return json;
}

/* These three take over their arguments, and give NULL once anything has run out of memory. */
static json_t *
with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *
with_text(json_t *object, const char *key, const char *text)
{
    return text ? with(object, key, text_json(text)) : object;
}

static json_t *
with_item(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* One write for each line, so that the lines of several threads or processes never mix. */
static bool
write_line(const struct ql_record *record, json_t *json, struct qnnlint_error *error)
{
    char *line = json ? json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(9)) : NULL;

    json_decref(json);
    if (!line)
        return ql_fail_memory(error);

    size_t length = strlen(line);
    line[length++] = '\n';
    ssize_t written = write(record->file, line, length);
    int cause = written < 0 ? errno : ENOSPC;
    free(line);
    return written == (ssize_t)length ||
           ql_fail(error, QNNLINT_ERROR_IO, "cannot write to QNNLINT_RECORD: %s", strerror(cause));
}

static json_t *
with_arch(json_t *object, uint16_t arch)
{
    return with_text(object, "arch", arch ? QL_TEXT("v%u", arch) : NULL);
}

bool
ql_record_reached(const struct ql_record *record, const struct ql_target *target,
                  struct qnnlint_error *error)
{
    json_t *named = with_text(json_object(), "backend", ql_backend_name(target->backend));
    json_t *line = json_pack("{ss si}", "event", "reached", "format_version", FORMAT_VERSION);

    named = with_arch(with_text(named, "soc", target->soc), target->arch);
    named = with_text(named, "sdk", QL_SDK_NAME(target->sdk));
    return write_line(record, with(line, "target", named), error);
}

static json_t *
edit_json(const struct ql_edit *edit)
{
    json_t *json = with_text(json_object(), "tensor", edit->tensor);

    if (edit->sets_datatype)
        json = with(json, "data_type", json_integer(ql_datatypes[edit->datatype].code));
    if (edit->sets_scale && isfinite(edit->scale))
        json = with(json, "scale", json_real(edit->scale));
    return edit->sets_offset ? with(json, "offset", json_integer(edit->offset)) : json;
}

static json_t *
fix_json(const struct ql_fault *fault)
{
    json_t *fix = with_text(json_object(), "text", fault->fix);

    if (!fault->edit_count)
        return fix;

    json_t *edits = json_array();
    for (size_t i = 0; i < fault->edit_count; i++)
        edits = with_item(edits, edit_json(&fault->edits[i]));
    return with(fix, "edits", edits);
}

static json_t *
with_tensor(json_t *finding, const struct ql_tensor *tensor)
{
    struct ql_text type = {0};

    if (!tensor)
        return finding;
    ql_text_add(&type, "%s ", ql_datatypes[tensor->datatype].name);
    return with_text(with_text(finding, "tensor", tensor->name), "tensor_type",
                     ql_shape_describe(tensor->dims, tensor->rank, &type));
}

void
ql_record_fault(struct ql_record_entry *entry, const struct ql_fault *fault)
{
    const char *const texts[][2] = {
        {"rule", ql_rules[fault->rule].id}, {"severity", ql_severity_name(fault->severity)},
        {"node", entry->op->name},          {"op", entry->op->type},
        {"operand", fault->operand},        {"message", fault->message},
        {"actual", fault->actual},          {"expected", fault->expected},
        {"source", fault->source},
    };
    json_t *finding = json_object();

    for (size_t i = 0; i < QL_COUNT(texts); i++)
        finding = with_text(finding, texts[i][0], texts[i][1]);
    finding = with_tensor(finding, fault->tensor);
    if (fault->fix || fault->edit_count)
        finding = with(finding, "fix", fix_json(fault));
    if (fault->severity == QNNLINT_SEVERITY_ERROR && ql_rules[fault->rule].malformed)
        finding = with(finding, "malformed", json_true());
    if (fault->same_for_all_ops)
        finding = with(finding, "same_for_all_ops", json_true());
    entry->findings = with_item(entry->findings ? entry->findings : json_array(), finding);
    entry->out_of_memory |= !entry->findings;
}

static json_t *
names_json(const struct ql_tensor *const *tensors, uint32_t count)
{
    json_t *names = json_array();

    for (uint32_t i = 0; i < count; i++)
        names = with_item(names, text_json(tensors[i]->name));
    return names;
}

bool
ql_record_op(const struct ql_record *record, struct ql_record_entry *entry,
             struct ql_judgement judgement, struct qnnlint_error *error)
{
    const struct ql_op *op = entry->op;
    json_t *line = entry->out_of_memory ? NULL : json_pack("{ss}", "event", "op");

    line = with_text(line, "node", op->name);
    line = with_text(line, "package", op->package);
    line = with_text(line, "op", op->type);
    line = with(line, "inputs", names_json(op->inputs, op->input_count));
    line = with(line, "outputs", names_json(op->outputs, op->output_count));
    line = with_text(line, "verdict", ql_verdict_name(judgement.verdict));
    if (judgement.needs.arch || judgement.needs.fp16)
        line =
            with(line, "needs",
                 with_arch(json_pack("{sb}", "fp16", judgement.needs.fp16), judgement.needs.arch));
    line = with(line, "findings", entry->findings ? entry->findings : json_array());
    return write_line(record, line, error);
}

#include "tables/phrase.h"

#include <math.h>

enum verb {
    BE,
    HAVE,
};

/* A phrase is `before`, the predicate's values, and `after`; a NULL `after` leaves out both. */
static const struct wording {
    enum ql_rule_id rule;
    enum verb verb;
    const char *before;
    const char *after;
} wordings[QL_PROPERTY_COUNT] = {
    [QL_PROPERTY_PRESENT] = {QL_RULE_UNSUPPORTED_OPERAND, BE, "given", NULL},
    [QL_PROPERTY_DATATYPE] = {QL_RULE_DATATYPE, BE, "", ""},
    [QL_PROPERTY_DATATYPE_AS] = {QL_RULE_DATATYPE, HAVE, "the datatype of ", ""},
    [QL_PROPERTY_RANK] = {QL_RULE_RANK, HAVE, "rank ", ""},
    [QL_PROPERTY_RANK_AS] = {QL_RULE_RANK, HAVE, "the rank of ", ""},
    [QL_PROPERTY_BATCH_AS] = {QL_RULE_DIMENSION, HAVE, "the batch dimensions of ", ""},
    [QL_PROPERTY_DIM] = {QL_RULE_DIMENSION, BE, "", ""},
    [QL_PROPERTY_DIM_MULTIPLE] = {QL_RULE_DIMENSION, BE, "a multiple of ", ""},
    [QL_PROPERTY_PLANE] = {QL_RULE_DIMENSION, HAVE, "a height x width of ", ""},
    [QL_PROPERTY_ELEMENTS] = {QL_RULE_DIMENSION, HAVE, "an element count of ", ""},
    [QL_PROPERTY_STATIC] = {QL_RULE_STATIC_WEIGHTS, BE, "static", NULL},
    [QL_PROPERTY_NATIVE] = {QL_RULE_GENERATED_ENCODING, BE, "a NATIVE tensor", NULL},
    [QL_PROPERTY_UPDATEABLE] = {QL_RULE_UPDATEABLE_TENSOR, BE, "updateable", NULL},
    [QL_PROPERTY_DYNAMIC] = {QL_RULE_DYNAMIC_SHAPE, BE, "dynamic only in ", ""},
    [QL_PROPERTY_ENCODING] = {QL_RULE_ENCODING, HAVE, "encoding ", ""},
    [QL_PROPERTY_SCALE_AS] = {QL_RULE_SAME_ENCODING, HAVE, "the scale of ", ""},
    [QL_PROPERTY_OFFSET_AS] = {QL_RULE_SAME_ENCODING, HAVE, "the offset of ", ""},
    [QL_PROPERTY_GENERATED] = {QL_RULE_GENERATED_ENCODING, HAVE, "an IMPL_GENERATED encoding",
                               NULL},
    [QL_PROPERTY_SIGNED] = {QL_RULE_WEIGHT_SIGN, BE, "signed", NULL},
    [QL_PROPERTY_SYMMETRIC] = {QL_RULE_WEIGHT_SYMMETRY, BE, "symmetric", NULL},
    [QL_PROPERTY_PRODUCT_SCALE] = {QL_RULE_FIXED_ENCODING, HAVE, "the scale of in[0] x in[1]",
                                   NULL},
    [QL_PROPERTY_AXIS] = {QL_RULE_QUANTIZATION_AXIS, BE, "quantized along axis ", ""},
    [QL_PROPERTY_BITWIDTH] = {QL_RULE_BITWIDTH, HAVE, "", " bits"},
    [QL_PROPERTY_SCALE] = {QL_RULE_FIXED_ENCODING, HAVE, "scale ", ""},
    [QL_PROPERTY_OFFSET] = {QL_RULE_FIXED_ENCODING, HAVE, "offset ", ""},
    [QL_PROPERTY_VALUE] = {QL_RULE_UNSUPPORTED_PARAMETER, BE, "", ""},
    [QL_PROPERTY_DEFAULT] = {QL_RULE_UNSUPPORTED_PARAMETER, HAVE, "its default value", NULL},
    [QL_PROPERTY_LAST_AXES] = {QL_RULE_UNSUPPORTED_PARAMETER, BE, "the last ", " axes"},
    [QL_PROPERTY_EQUALS_NEXT] = {QL_RULE_UNSUPPORTED_PARAMETER, BE, "equal to the next", NULL},
    [QL_PROPERTY_ARCH] = {QL_RULE_ARCHITECTURE, BE, "v", ""},
    [QL_PROPERTY_FP16] = {QL_RULE_FP16, HAVE, "FP16", NULL},
    [QL_PROPERTY_CHIP_ID] = {QL_RULE_ARCHITECTURE, HAVE, "an id of ", ""},
};

enum ql_rule_id
ql_predicate_rule(const struct ql_predicate *predicate)
{
    if (predicate->subject.kind == QL_SUBJECT_PARAM)
        return QL_RULE_UNSUPPORTED_PARAMETER;
    return wordings[predicate->property].rule;
}

const char *
ql_subject_describe(const struct ql_opdef *op, struct ql_subject subject, struct ql_text *text)
{
    if (subject.kind == QL_SUBJECT_TARGET)
        return ql_text_add(text, "the chip");
    if (subject.kind == QL_SUBJECT_PARAM)
        return ql_text_add(text, "%s", op->params[subject.index].name);
    return ql_text_add(text, "%s[%u]", subject.kind == QL_SUBJECT_INPUT ? "in" : "out",
                       subject.index);
}

static bool
allows_anything(const struct ql_predicate *predicate)
{
    return isinf(predicate->low) && isinf(predicate->high);
}

static void
add_values(const struct ql_predicate *predicate, struct ql_text *text)
{
    const struct wording *wording = &wordings[predicate->property];

    if (predicate->property == QL_PROPERTY_DYNAMIC && !predicate->argument)
        ql_text_add(text, "fixed in shape");
    else if (predicate->property == QL_PROPERTY_LAST_AXES && predicate->high == 1)
        ql_text_add(text, "the last axis");
    else if (predicate->property == QL_PROPERTY_ARCH && isinf(predicate->high))
        ql_text_add(text, "v%g or later", predicate->low);
    else if (wording->after)
        ql_text_add(text, "%s%s%s", wording->before, predicate->text, wording->after);
    else
        ql_text_add(text, "%s", wording->before);
}

const char *
ql_predicate_describe(const struct ql_predicate *predicate, struct ql_text *text)
{
    if (predicate->negated)
        ql_text_add(text, "not ");
    add_values(predicate, text);
    return text->chars;
}

static void
add_subject(const struct ql_opdef *op, const struct ql_predicate *predicate, const char *quantifier,
            struct ql_text *text)
{
    struct ql_subject subject = predicate->subject;
    const char *part = subject.kind == QL_SUBJECT_PARAM ? "element" : "dimension";

    if (predicate->position == -1)
        ql_text_add(text, "the last %s of ", part);
    else if (predicate->position != QL_NO_POSITION)
        ql_text_add(text, "%s %d of ", part, predicate->position);
    if (!predicate->and_later) {
        ql_subject_describe(op, subject, text);
        return;
    }
    ql_text_add(text, "%s %s", quantifier, subject.kind == QL_SUBJECT_INPUT ? "input" : "output");
    if (subject.index)
        ql_text_add(text, " from %u on", subject.index);
}

static bool
same_subject(const struct ql_predicate *a, const struct ql_predicate *b)
{
    return b && a->subject.kind == b->subject.kind && a->subject.index == b->subject.index &&
           a->position == b->position;
}

static void
add_condition(const struct ql_opdef *op, const struct ql_predicate *condition,
              const struct ql_predicate *requirement, struct ql_text *text)
{
    static const char *const verbs[2][2] = {{"is", "is not"}, {"has", "does not have"}};

    if (same_subject(condition, requirement))
        ql_text_add(text, "it");
    else
        add_subject(op, condition, "an", text);
    ql_text_add(text, " %s ", verbs[wordings[condition->property].verb][condition->negated]);
    add_values(condition, text);
}

/* " when in[0] has rank 5 and ...", or nothing. `requirement` may be NULL. */
static const char *
describe_conditions(const struct ql_opdef *op, struct ql_conditions conditions,
                    const struct ql_predicate *requirement, struct ql_text *text)
{
    const char *joint = " when ";

    for (uint32_t i = 0; i < conditions.count; i++) {
        const struct ql_predicate *condition = &conditions.items[i];

        /* A condition on the very thing required only picks the row; saying it would confuse. */
        if (same_subject(condition, requirement) && condition->property == requirement->property)
            continue;
        ql_text_add(text, "%s", joint);
        add_condition(op, condition, requirement, text);
        joint = " and ";
    }
    return text->chars;
}

const char *
ql_constraint_describe(const struct ql_opdef *op, const struct ql_constraint *constraint,
                       struct ql_text *text)
{
    const struct ql_predicate *requirement = &constraint->requirement;
    const char *mood = constraint->severity == QNNLINT_SEVERITY_ERROR ? "must" : "should";

    add_subject(op, requirement, requirement->negated ? "an" : "every", text);
    if (allows_anything(requirement) && wordings[requirement->property].after) {
        ql_text_add(text, " is exempt from the rule %s",
                    ql_rules[ql_predicate_rule(requirement)].id);
        return describe_conditions(op, constraint->when, NULL, text);
    }
    bool permits = allows_anything(requirement) ||
                   (requirement->property == QL_PROPERTY_DYNAMIC && requirement->argument);
    ql_text_add(text, " %s%s %s ", permits ? "may" : mood, requirement->negated ? " not" : "",
                wordings[requirement->property].verb == BE ? "be" : "have");
    add_values(requirement, text);
    return describe_conditions(op, constraint->when, requirement, text);
}

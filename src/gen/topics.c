#include "gen/capabilities.h"
#include "gen/explanations.h"
#include "gen/topics.h"

#include "gen/opdefs.h"
#include "gen/rules.h"
#include "gen/socs.h"

const struct topic topics[] = {
    {"rules", generate_rules},
    {"capabilities", generate_capabilities},
    {"opdefs", generate_opdefs},
    {"explanations", generate_explanations},
    {"socs", generate_socs},
    {NULL, NULL},
};

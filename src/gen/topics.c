#include "gen/topics.h"
#include "gen/backends.h"
#include "gen/capabilities.h"
#include "gen/explanations.h"

#include "gen/opdefs.h"
#include "gen/rules.h"
#include "gen/socs.h"

const struct topic topics[] = {
    {"rules", generate_rules},
    {"capabilities", generate_capabilities},
    {"opdefs", generate_opdefs},
    {"explanations", generate_explanations},
    {"socs", generate_socs},
    {"backends", generate_backends},
    {NULL, NULL},
};

#ifndef QL_GEN_CAPABILITIES_H
#define QL_GEN_CAPABILITIES_H

void generate_capabilities(void);

#endif

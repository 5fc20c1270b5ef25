#ifndef QL_GEN_SOCS_H
#define QL_GEN_SOCS_H

void generate_socs(void);

#endif

#ifndef QL_GEN_EXPLANATIONS_H
#define QL_GEN_EXPLANATIONS_H

/* Status codes and log messages. */
void generate_explanations(void);

#endif

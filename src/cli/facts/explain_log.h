#ifndef QL_CLI_FACTS_EXPLAIN_LOG_H
#define QL_CLI_FACTS_EXPLAIN_LOG_H

/* "-" is standard input. Returns the exit status. */
int ql_explain_log(const char *path);

#endif

/* Where a repository's commits can be seen in a browser. */
#pragma once

/* What goes before a commit's hash to make its address, for the caller to free; NULL if the remote
 * is no URL of a host. It holds no user or token, and nothing that Markdown or HTML would act on.
 */
char *commit_address(const char *remote);

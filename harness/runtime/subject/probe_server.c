#include "runtime/subject/probe_server.h"

#include <stdlib.h>

static void keep_first(void *data, const mismatch *found) {
    spar_text *reply = data;
    if (reply->length == 0) {
        mismatch_put(reply, found);
    }
}

void probe_serve(void *tested, packet_reader *request, spar_text *reply) {
    examination asked;
    size_t count = 0;
    PACKET_TAKE(request, asked);
    PACKET_TAKE(request, count);
    examiner *judge = heap_zeroed(1, sizeof *judge);
    examiner_start(judge, tested, &asked, (examiner_listener){keep_first, .data = reply});
    test_case each = {0};
    for (size_t i = 0; i < count && reply->length == 0 && !status_must_stop(); i++) {
        case_take(request, &each);
        examiner_add(judge, i, &each, NULL, NULL);
    }
    case_free(&each);
    examiner_free(judge);
    free(judge);
}

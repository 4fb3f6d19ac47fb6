#include "fuzz/driver/retesting.h"

#include "base/files.h"
#include "runtime/subject/sequence.h"

enum {
    LARGEST_SUSPECT = 16 * LONGEST_FUZZ_INPUT /* holds any journal, even as a sequence */
};

void retesting_open(retesting *self, const fuzz_target *target, const char *out,
                    problem_result *result) {
    const fuzz_entry *entry = target->entry;
    *self = (retesting){.target = target,
                        .tested = entry_subject(entry),
                        .quick_settings = fuzz_environment(target, FOR_REPLAY),
                        .explaining_settings = fuzz_environment(target, FOR_EXPLAINING),
                        .folder = findings_folder(out, entry->name)};
    self->retest = (probe){&self->tested,
                           entry->time_limit,
                           .memory = entry->memory,
                           .program = entry->program,
                           .quick_settings = self->quick_settings.items,
                           .explaining_settings = self->explaining_settings.items};
    self->line = (pipeline){&self->tested,
                            {self->folder, entry->replay_command, entry->replay_options},
                            probe_tester(&self->retest),
                            .result = result};
}

void retesting_close(retesting *self) {
    probe_close(&self->retest);
    string_list_free(&self->quick_settings);
    string_list_free(&self->explaining_settings);
    free(self->folder);
}

bool retesting_sets_aside(const retesting *self, const finding *seen) {
    bool is_uninitialised = seen->site.kind && starts_with(seen->site.kind, "use-of-uninitialized");
    char *blind = is_uninitialised ? entry_fact(self->target->entry, BLIND_FACT) : NULL;
    if (!blind) {
        return false;
    }
    result_leave(self->line.result, UNCHECKED_DOUBT, "memory",
                 "MemorySanitizer reports an uninitialised value, but it says that of all that "
                 "uninstrumented code writes, and this calls %s. Have spar compile that too",
                 blind);
    free(blind);
    return true;
}

static void journal_to_sequence(const spar_text *journal, spar_text *text, spar_text *last) {
    packet_reader entries = packet_open(journal);
    sequence_write_heading(text);
    while (entries.left > 0) {
        size_t length = 0;
        const char *bytes = packet_take_bytes(&entries, &length);
        sequence_write_input(text, bytes, length);
        if (last && entries.left == 0) {
            spar_write(last, bytes, length);
        }
    }
}

bool suspect_read(const char *path, spar_text *text, spar_text *last, failure *error) {
    if (!ends_with(path, JOURNAL_SUFFIX)) {
        return file_read_up_to(path, LARGEST_SUSPECT, text, error);
    }
    spar_text journal = {0};
    bool ok = file_read_up_to(path, LARGEST_SUSPECT, &journal, error);
    journal_to_sequence(&journal, text, last);
    text_free(&journal);
    return ok;
}

/* verify, with the cases dealt out to MPI ranks. Rank 0 keeps the counters and works as
 * well; its supervisor is idle while its worker runs, and answers the others from there. */
#include "verify/mpi/ranks.h"

#include "base/failure.h"
#include "base/machine.h"
#include "base/output/style.h"
#include "cli/cluster.h"

#include <mpi.h>
#include <string.h>
#include <unistd.h>

enum {
    TAG_TAKE,
    TAG_TAKEN,
    TAG_REPORT,
    NAP_MICROSECONDS = 200,
};

typedef struct world {
    int rank, size;
    uint64_t *counters; /* one for each problem so far */
    size_t counter_count;
} world;

/* MPI's default error handler aborts the job, so its calls are not checked here. */
static bool has_message(int source, int tag, MPI_Status *status) {
    int arrived = 0;
    MPI_Iprobe(source, tag, MPI_COMM_WORLD, &arrived, status);
    return arrived;
}

static uint64_t agree(void *self, uint64_t value) {
    (void)self;
    MPI_Bcast(&value, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    return value;
}

static uint64_t add_to_counter(world *ranks, uint64_t counter, uint64_t count) {
    while (ranks->counter_count <= counter) {
        ranks->counters = heap_grow(ranks->counters, ranks->counter_count, sizeof *ranks->counters);
        ranks->counters[ranks->counter_count++] = 0;
    }
    ranks->counters[counter] += count;
    return ranks->counters[counter] - count;
}

static void serve(void *self) {
    world *ranks = self;
    for (MPI_Status status; ranks->rank == 0 && has_message(MPI_ANY_SOURCE, TAG_TAKE, &status);) {
        uint64_t request[2];
        MPI_Recv(request, 2, MPI_UINT64_T, status.MPI_SOURCE, TAG_TAKE, MPI_COMM_WORLD, &status);
        uint64_t first = add_to_counter(ranks, request[0], request[1]);
        MPI_Send(&first, 1, MPI_UINT64_T, status.MPI_SOURCE, TAG_TAKEN, MPI_COMM_WORLD);
    }
}

/* A blocking receive would spin, and take a core from a rank that has work. */
static uint64_t take(void *self, size_t counter, uint64_t count) {
    world *ranks = self;
    if (ranks->rank == 0) {
        serve(ranks);
        return add_to_counter(ranks, counter, count);
    }
    uint64_t request[2] = {counter, count};
    MPI_Send(request, 2, MPI_UINT64_T, 0, TAG_TAKE, MPI_COMM_WORLD);
    MPI_Status status;
    while (!has_message(0, TAG_TAKEN, &status)) {
        usleep(NAP_MICROSECONDS);
    }
    uint64_t first = 0;
    MPI_Recv(&first, 1, MPI_UINT64_T, 0, TAG_TAKEN, MPI_COMM_WORLD, &status);
    return first;
}

static void gather(void *self, const char *text, string_list *others) {
    world *ranks = self;
    if (ranks->rank != 0) {
        MPI_Send(text, (int)strlen(text) + 1, MPI_CHAR, 0, TAG_REPORT, MPI_COMM_WORLD);
        return;
    }
    for (int rank = 1; rank < ranks->size; rank++) {
        MPI_Status status;
        while (!has_message(rank, TAG_REPORT, &status)) {
            serve(ranks);
            usleep(NAP_MICROSECONDS);
        }
        int length = 0;
        MPI_Get_count(&status, MPI_CHAR, &length);
        char *report = heap_zeroed((size_t)length, 1);
        MPI_Recv(report, length, MPI_CHAR, rank, TAG_REPORT, MPI_COMM_WORLD, &status);
        string_list_take(others, report);
    }
}

/* By default mpirun binds each rank to one core, which silently leaves it one thread. */
static void warn_about_binding(const world *ranks) {
    int bound = machine_affinity() == 1 && sysconf(_SC_NPROCESSORS_ONLN) > 1;
    int bound_ranks = 0;
    MPI_Reduce(&bound, &bound_ranks, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (bound_ranks > 0) {
        print_warning("binding leaves %d of %d ranks one thread each; unless there is a rank for "
                      "every core, start with mpirun --bind-to none",
                      bound_ranks, ranks->size);
    }
}

int ranks_main(int argc, char **argv, const spar_problem *const *problems) {
    /* mpirun gives each rank a terminal, wherever its own output goes. */
    setenv("NO_COLOR", "1", 0);
    MPI_Init(&argc, &argv);
    world ranks = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
    int status = STATUS_OK;
    if (argc > 1 && strcmp(argv[1], "verify") == 0) {
        warn_about_binding(&ranks);
        cluster link = {ranks.rank, ranks.size, &ranks, agree, take, serve, gather};
        status = run_command_line(argc, argv, problems, &link);
    } else if (ranks.rank == 0) {
        status = spar_main(argc, argv, problems);
    }
    free(ranks.counters);
    MPI_Finalize();
    return status;
}

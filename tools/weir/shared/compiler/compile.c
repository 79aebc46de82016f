#include "shared/compiler/compile.h"
#include "shared/command/files.h"
#include "shared/command/memory.h"
#include "shared/command/ranks.h"
#include "shared/compiler/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GPU = WEIR_AVX512 + 1, MOST_JOBS = 2 * (GPU + 1) };

/* One compilation. Its files are STEM.o, STEM.d and STEM.log. */
typedef struct job {
    int dimension, set; /* `set` may be GPU */
    const char *stem;
    pid_t process;
    int status;
} job;

typedef struct build_state {
    const build_plan *plan;
    char *folder;
    job jobs[MOST_JOBS];
    size_t job_count;
} build_state;

/* ---- Planning ---- */

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && value[strspn(value, " ")] ? value : fallback;
}

static const char *find_nvcc(void)
{
    const char *own = phrase("%s/bin/nvcc", variable_or("CUDA_PATH", "/usr/local/cuda"));
    char *found = g_find_program_in_path(*own == '/' && access(own, X_OK) == 0 ? own : "nvcc");
    return found ? lasting(found) : NULL;
}

static bool find_headers(build_plan *plan, weir_error *error)
{
    g_autofree char *command = realpath("/proc/self/exe", NULL);
    const char *folder = phrase("%s/%s", command ? lasting(g_path_get_dirname(command)) : "", HEADERS_FROM_COMMAND);
    char *resolved = access(phrase("%s/weir/plugin.h", folder), R_OK) == 0 ? realpath(folder, NULL) : NULL;
    if (!resolved)
        return command_fail(error, WEIR_BAD_INPUT, "weir's headers are not in %s; install weir again", folder);
    plan->headers = lasting(resolved);
    return true;
}

static bool read_source(build_plan *plan, weir_error *error)
{
    g_autofree char *text = load_file(plan->source, NULL);
    if (!text)
        return command_fail(error, WEIR_BAD_INPUT, "cannot read %s: %s", plan->source, strerror(errno));
    if (!g_file_test(plan->source, G_FILE_TEST_IS_REGULAR))
        return command_fail(error, WEIR_BAD_INPUT, "%s is not a file", plan->source);
    bool one_lane = g_str_has_prefix(text, "#define WEIR_ONE_LANE") || strstr(text, "\n#define WEIR_ONE_LANE");
    plan->sets = one_lane || plan->debug ? 1U << WEIR_SCALAR : (2U << WIDEST_SET) - 1;
    return true;
}

const char *build_compiler(void)
{
    return variable_or("CC", "cc");
}

bool build_prepare(build_plan *plan, const char *source, bool gpu, bool debug, weir_error *error)
{
    *plan = (build_plan){.compiler = build_compiler(), .debug = debug};
    const char *name = basename(source), *suffix = strrchr(name, '.');
    if (!suffix || suffix == name || strcmp(suffix, ".c") != 0)
        return command_fail(error, WEIR_BAD_INPUT, "%s is not named like a C file, NAME.c", source);
    if (strpbrk(source, "\"\n"))
        return command_fail(error, WEIR_BAD_INPUT, "%s: the name holds a double quote or a line break", source);
    plan->source = phrase("%s%s", strchr("-@", *source) ? "./" : "", source); /* not an option */
    plan->absolute =
        g_path_is_absolute(source) ? source : lasting(g_build_filename(lasting(g_get_current_dir()), source, NULL));
    plan->name = phrase("%.*s", (int)(suffix - name), name);
    plan->nvcc = gpu && !debug ? find_nvcc() : NULL;
    return read_source(plan, error) && find_headers(plan, error);
}

/* ---- Compiling ---- */

static const char *file_of(build_state *build, const job *task, const char *suffix)
{
    return phrase("%s/%s%s", build->folder, task->stem, suffix);
}

static bool write_text(const char *path, const char *text, weir_error *error)
{
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) >= 0;
    written = file && fclose(file) == 0 && written;
    return written || command_fail(error, WEIR_FAILED, "cannot write %s: %s", path, strerror(errno));
}

/* nvcc hands its arguments to a shell, so it gets none of the user's names: it runs in the temporary folder, on a file
 * that includes the source, with a link to the headers. */
static bool prepare_gpu(build_state *build, weir_error *error)
{
    const char *link = phrase("%s/include", build->folder);
    if (symlink(build->plan->headers, link) != 0)
        return command_fail(error, WEIR_FAILED, "cannot make %s: %s", link, strerror(errno));
    return write_text(phrase("%s/gpu.cu", build->folder), phrase("#include \"%s\"\n", build->plan->absolute), error);
}

/* Adds the parts of `list` that lie between the separators, except empty ones. */
static void add_words(GStrvBuilder *words, const char *list, const char *separator)
{
    g_auto(GStrv) parts = g_strsplit(list, separator, -1);
    for (char **part = parts; *part; part++)
        if (**part)
            g_strv_builder_add(words, *part);
}

static GStrvBuilder *compiler_words(const build_state *build)
{
    GStrvBuilder *words = g_strv_builder_new();
    add_words(words, build->plan->compiler, " ");
    return words;
}

static void start(build_state *build, job *task, GStrvBuilder *words, const char *folder)
{
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    int log = open(file_of(build, task, ".log"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    task->process = command_start((const char *const *)arguments, folder, log);
    close(log);
}

static void start_cpu(build_state *build, job *task)
{
    static const char *const set_flags[] = {"", "", AVX2_FLAGS, AVX512_FLAGS};
    g_autoptr(GStrvBuilder) words = compiler_words(build);
    add_words(words, PLUGIN_FLAGS ";-fPIC;-fvisibility=hidden;-Wall;-c;-MD;-MT;plugin", ";");
    /* Without this, an SDK in /usr/include would hide mistakes made in its macros. */
    g_strv_builder_add(words, "-Wsystem-headers");
    add_words(words, build->plan->debug ? DEBUG_FLAGS : "", ";");
    add_words(words, set_flags[task->set], ";");
    g_strv_builder_add(words, phrase("-DWEIR_DIMENSION=%d", task->dimension));
    g_strv_builder_add(words, phrase("-DWEIR_INSTRUCTION_SET=%d", task->set));
    g_strv_builder_add(words, phrase("-I%s", build->plan->headers));
    g_strv_builder_add(words, phrase("-MF%s", file_of(build, task, ".d")));
    g_strv_builder_add(words, phrase("-o%s", file_of(build, task, ".o")));
    g_strv_builder_add(words, build->plan->source);
    start(build, task, words, NULL);
}

static void start_gpu(build_state *build, job *task)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, build->plan->nvcc);
    add_words(words, NVCC_FLAGS ";-Iinclude;gpu.cu;-MD;-MF", ";");
    g_strv_builder_add(words, phrase("%s.d", task->stem));
    g_strv_builder_add(words, phrase("-DWEIR_DIMENSION=%d", task->dimension));
    g_strv_builder_add(words, phrase("-o=%s.fatbin", task->stem));
    start(build, task, words, build->folder);
}

/* Turns nvcc's output into an object file. */
static void start_embedding(build_state *build, job *task)
{
    g_autoptr(GStrvBuilder) words = compiler_words(build);
    add_words(words, "-fPIC -c -x c", " ");
    g_strv_builder_add(words, phrase("-DWEIR_DIMENSION=%d", task->dimension));
    g_strv_builder_add(words, phrase("-DWEIR_GPU_CODE=\"%s\"", file_of(build, task, ".fatbin")));
    g_strv_builder_add(words, phrase("-o%s", file_of(build, task, ".o")));
    g_strv_builder_add(words, phrase("%s/weir/gpu_code.h", build->plan->headers));
    start(build, task, words, NULL);
}

/* Returns whether the log held anything. */
static bool show_log(build_state *build, const job *task)
{
    g_auto(GStrv) log = load_lines(file_of(build, task, ".log"));
    if (!ranks_silent())
        build_print_log(log, build->plan->headers);
    return *log != NULL;
}

static bool explain(build_state *build, const job *failed, weir_error *error)
{
    const build_plan *plan = build->plan;
    if (failed->status == PROGRAM_MISSING)
        return command_fail(error, WEIR_BAD_INPUT,
                            "%s needs a C compiler, and \"%s\" cannot be started; install gcc or name one in CC",
                            plan->source, failed->set == GPU ? plan->nvcc : plan->compiler);
    show_log(build, failed);
    if (failed->set == GPU)
        return command_fail(error, WEIR_BAD_INPUT,
                            "%s compiles for the CPU but not for the GPU, where it is read as C++\n"
                            "Functions that passes call need WEIR_FUNCTION, and nvcc must be of CUDA 12.8 or later.\n"
                            "`weir build --no-gpu` leaves the GPU out.",
                            plan->source);
    if (failed->set != WEIR_SCALAR)
        return command_fail(error, WEIR_BAD_INPUT,
                            "%s compiles for one particle at a time but not for several at once\n"
                            "Choose with select() and make constants with splat(), or start the file with "
                            "#define WEIR_ONE_LANE.",
                            plan->source);
    bool fails_in_both = failed == build->jobs && failed[1].status;
    return command_fail(error, WEIR_BAD_INPUT, "%s does not compile%s", plan->source,
                        fails_in_both ? "" : (failed->dimension == 2 ? " in 2D" : " in 3D"));
}

/* All variants at once. They mostly say the same, so only the first that says anything is heard. */
static bool compile_all(build_state *build, weir_error *error)
{
    for (int set = WEIR_SCALAR; set <= GPU; set++) {
        for (int dimension = 2; dimension <= 3; dimension++) {
            if (set == GPU ? !build->plan->nvcc : !(build->plan->sets >> set & 1))
                continue;
            job *task = &build->jobs[build->job_count++];
            *task = (job){.dimension = dimension, .set = set, .stem = phrase("%dd%d", dimension, set)};
            (set == GPU ? start_gpu : start_cpu)(build, task);
        }
    }
    job *end = build->jobs + build->job_count;
    for (job *task = build->jobs; task < end; task++)
        task->status = command_wait(task->process);
    for (const job *task = build->jobs; task < end; task++)
        if (task->status)
            return explain(build, task, error);
    for (const job *task = build->jobs; task < end && !show_log(build, task);)
        task++;
    for (job *task = build->jobs; task < end; task++) {
        if (task->set != GPU)
            continue;
        start_embedding(build, task);
        if (command_wait(task->process) != 0) {
            show_log(build, task);
            return command_fail(error, WEIR_FAILED, "cannot embed the GPU code of %s", build->plan->source);
        }
    }
    return true;
}

/* A run records the checksum, to tell an edited plugin from one that was only built again. */
static bool link_all(build_state *build, const char *output, uint64_t checksum, weir_error *error)
{
    const char *stamp = phrase("%s/stamp.c", build->folder);
    const char *text =
        phrase("__attribute__((visibility(\"default\"))) unsigned long long weir_source_checksum = %lluULL;\n",
               (unsigned long long)checksum);
    if (!write_text(stamp, text, error))
        return false;
    g_autoptr(GStrvBuilder) words = compiler_words(build);
    g_strv_builder_add(words, phrase("-o%s", output));
    for (size_t i = 0; i < build->job_count; i++)
        g_strv_builder_add(words, file_of(build, &build->jobs[i], ".o"));
    g_strv_builder_add(words, stamp);
    /* The sanitizers are left for the program to bring. Linked here, they would end any program that loads the plugin.
     */
    add_words(words, build->plan->debug ? "-fPIC -shared -lm" : "-fPIC -shared -lm -Wl,-z,defs", " ");
    job link = {.stem = "link"};
    start(build, &link, words, NULL);
    if (command_wait(link.process) == 0)
        return true;
    show_log(build, &link);
    return command_fail(error, WEIR_BAD_INPUT,
                        "%s does not link\nThe file is compiled several times into one library, so whatever it defines "
                        "must be static.",
                        build->plan->source);
}

/* The temporary folder is about to go, so what nvcc read there is named by where it really lies, or left out. */
static void gather_inputs(build_state *build, GPtrArray *inputs)
{
    char path[PATH_MAX];
    g_autoptr(GPtrArray) seen_by_nvcc = g_ptr_array_new();
    for (const job *task = build->jobs; task < build->jobs + build->job_count; task++) {
        if (task->set == GPU)
            inputs_from_rule(seen_by_nvcc, file_of(build, task, ".d"), build->folder);
        else
            inputs_from_rule(inputs, file_of(build, task, ".d"), lasting(g_get_current_dir()));
    }
    for (size_t i = 0; i < seen_by_nvcc->len; i++)
        if (realpath(seen_by_nvcc->pdata[i], path) && !strstr(path, strrchr(build->folder, '/')))
            inputs_add(inputs, phrase("%s", path));
}

/* ---- The temporary folder ---- */

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static bool build_in(build_state *build, const char *library, GPtrArray *inputs, weir_error *error)
{
    const char *draft = phrase("%s.%s", library, strrchr(build->folder, '-') + 1);
    bool built =
        write_text(draft, "", error) && (!build->plan->nvcc || prepare_gpu(build, error)) && compile_all(build, error);
    if (built)
        gather_inputs(build, inputs);
    built = built && link_all(build, draft, inputs_checksum(inputs, build->plan), error) &&
            (rename(draft, library) == 0 ||
             command_fail(error, WEIR_FAILED, "cannot write %s: %s", library, strerror(errno)));
    if (!built)
        remove(draft);
    return built;
}

bool build_compile(const build_plan *plan, const char *library, GPtrArray *inputs, weir_error *error)
{
    /* Ctrl-C ends the compilers at once, and us once their files are gone. */
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigprocmask(SIG_BLOCK, &held, &before);

    g_autoptr(GError) failure = NULL;
    build_state build = {.plan = plan, .folder = g_dir_make_tmp("weir-build-XXXXXX", &failure)};
    bool built = false;
    if (build.folder) {
        built = make_folders(library, error) && build_in(&build, library, inputs, error);
        nftw(build.folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    } else {
        command_fail(error, WEIR_FAILED, "cannot make a folder in %s: %s", g_get_tmp_dir(), failure->message);
    }
    g_free(build.folder);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return built;
}

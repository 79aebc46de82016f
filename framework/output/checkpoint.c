/* The checkpoint's container. Everything in it starts on a multiple of 8 bytes, so records are read where they lie. */
#include "output/checkpoint.h"

#include "simulation/simulation.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <zlib.h>

typedef struct file_head {
    char magic[8]; /* with no final zero */
    uint64_t version;
} file_head;

typedef struct record_head {
    uint64_t name_bytes, data_bytes; /* without padding; the name's count includes its final zero */
} record_head;

typedef struct file_tail {
    uint64_t bytes, checksum; /* of all that comes before */
} file_tail;

static const file_head this_format = {CHECKPOINT_MARK, 1};

static uint64_t padded(uint64_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

/* A CRC is linear: that of a file is the exclusive or of its stretches' own, each carried on past the bytes that
 * follow. */
static uint64_t carried_on(uint64_t checksum, uint64_t bytes)
{
    return bytes ? crc32_combine(checksum, 0, (z_off_t)bytes) : checksum;
}

/* From each rank's part, which is carried on to the end of the file. */
static file_tail join_tails(file_tail mine, const communicator *ranks, weir_error *error)
{
    SCOPED file_tail *all = allocate((size_t)ranks->size, sizeof *all, error);
    file_tail joined = {mine.bytes, 0};
    if (!ranks->gather_all(&mine, all, sizeof mine, error) || !all)
        return joined;
    for (int rank = 0; rank < ranks->size; rank++) {
        joined.checksum ^= all[rank].checksum;
        if (all[rank].bytes != all->bytes)
            fail(error, WEIR_FAILED, "ranks 0 and %d disagree on the length of the checkpoint", rank);
    }
    return joined;
}

/* ---- Writing ---- */

/* NFS keeps apart two machines' writes to one page only if they lock their bytes. Where there are no locks, none is
 * needed. */
static void set_lock(const checkpoint_writer *writer, short type, uint64_t offset, size_t bytes)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)offset, .l_len = (off_t)bytes};
    if (simulation_ranks(writer->simulation)->size > 1)
        TEMP_FAILURE_RETRY(fcntl(writer->descriptor, F_SETLKW, &range));
}

/* A rank's offsets ascend. */
static void write_at(checkpoint_writer *writer, uint64_t offset, const void *data, size_t bytes)
{
    if (!bytes || writer->failure)
        return;
    writer->checksum = crc32_z(carried_on(writer->checksum, offset - writer->checked), data, bytes);
    writer->checked = offset + bytes;
    set_lock(writer, F_WRLCK, offset, bytes);
    for (size_t done = 0; done < bytes && !writer->failure;) {
        ssize_t written = TEMP_FAILURE_RETRY(
            pwrite(writer->descriptor, (const char *)data + done, bytes - done, (off_t)(offset + done)));
        writer->failure = written < 0 ? errno : 0;
        done += (size_t)written;
    }
    set_lock(writer, F_UNLCK, offset, bytes);
}

/* What the first rank writes, and the others pass over. */
static void put_bytes(checkpoint_writer *writer, const void *data, size_t bytes)
{
    if (writer->folder->writes)
        write_at(writer, writer->bytes, data, bytes);
    writer->bytes += bytes;
}

static void put_padding(checkpoint_writer *writer)
{
    put_bytes(writer, &(uint64_t){0}, padded(writer->bytes) - writer->bytes);
}

/* Its padding comes with what follows. */
static void begin_record(void *user, const char *name, size_t bytes)
{
    checkpoint_writer *writer = user;
    record_head head = {strlen(name) + 1, bytes};
    put_padding(writer);
    put_bytes(writer, &head, sizeof head);
    put_bytes(writer, name, head.name_bytes);
    put_padding(writer);
    writer->record = writer->bytes;
    writer->bytes += bytes;
}

static void put_stretch(void *user, size_t offset, const void *data, size_t bytes)
{
    checkpoint_writer *writer = user;
    write_at(writer, writer->record + offset, data, bytes);
}

void checkpoint_put(checkpoint_writer *writer, const char *name, const void *data, size_t bytes)
{
    begin_record(writer, name, bytes);
    put_stretch(writer, 0, data, bytes);
}

static bool is_sound(const checkpoint_writer *writer, weir_error *error)
{
    errno = writer->failure;
    return !writer->failure || file_failure(writer->folder, writer->name, error);
}

static bool open_draft(checkpoint_writer *writer, const char *stem, uint64_t mark, weir_error *error)
{
    const output_folder *folder = writer->folder;
    errno = ENAMETOOLONG;
    if (snprintf(writer->draft, sizeof writer->draft, mark ? "%s.%" PRIx64 : "%s", stem, mark) < PATH_MAX) {
        if (folder->writes)
            unlinkat(folder->descriptor, writer->draft, 0);
        int flags = O_WRONLY | O_CLOEXEC | (folder->writes ? O_CREAT | O_EXCL : 0);
        writer->descriptor = openat(folder->descriptor, writer->draft, flags, 0666);
    }
    writer->failure = writer->descriptor < 0 ? errno : 0;
    return is_sound(writer, error);
}

/* A shared draft has a new name each time: another machine may remember an earlier one as what is now the checkpoint.
 */
bool checkpoint_begin(checkpoint_writer *writer, const char *stem, bool is_locked, weir_error *error)
{
    const communicator *ranks = simulation_ranks(writer->simulation);
    bool is_first = writer->folder->writes;
    writer->descriptor = -1;
    uint64_t mark = 0;
    if (is_first && (ranks->size > 1 || !is_locked) && getrandom(&mark, 6, 0) < 0) /* a double holds 6 bytes */
        file_failure(writer->folder, writer->name, error);
    if (is_first && !has_failed(error) && open_draft(writer, stem, mark, error))
        put_bytes(writer, &this_format, sizeof this_format);
    double told = (double)mark;
    return ranks->sum(&told, 1, error) && (is_first || open_draft(writer, stem, (uint64_t)told, error));
}

/* It replaces the only other copy, so it has to outlast a power cut. */
static bool close_draft(checkpoint_writer *writer, weir_error *error)
{
    if (!has_failed(error) && !writer->failure && fsync(writer->descriptor) != 0)
        writer->failure = errno;
    if (close(writer->descriptor) != 0 && !writer->failure)
        writer->failure = errno;
    return is_sound(writer, error) && !has_failed(error);
}

bool checkpoint_end(checkpoint_writer *writer, weir_error *error)
{
    const communicator *ranks = simulation_ranks(writer->simulation);
    const output_folder *folder = writer->folder;
    double so_far = (double)writer->bytes;
    if (ranks->sum(&so_far, 1, error)) {
        writer->bytes = (uint64_t)so_far;
        simulation_save(writer->simulation, (record_writer){begin_record, put_stretch, writer}, error);
        put_padding(writer);
    }
    if (writer->descriptor < 0)
        return false;
    if (!folder->writes)
        close_draft(writer, error);
    file_tail mine = {writer->bytes, carried_on(writer->checksum, writer->bytes - writer->checked)};
    file_tail tail = join_tails(mine, ranks, error);
    if (!folder->writes)
        return !has_failed(error);
    put_bytes(writer, &tail, sizeof tail);
    if (close_draft(writer, error) &&
        renameat(folder->descriptor, writer->draft, folder->descriptor, writer->name) == 0)
        return true;
    file_failure(folder, writer->name, error);
    unlinkat(folder->descriptor, writer->draft, 0);
    return false;
}

/* ---- Reading ---- */

typedef struct record {
    const char *name, *data;
    size_t bytes;
} record;

/* Reads the record at `*offset` and moves past it, if a sound one lies there. */
static bool next_record(const checkpoint *saved, size_t *offset, record *found)
{
    size_t room = saved->bytes - sizeof(file_tail) - *offset;
    if (room < sizeof(record_head))
        return false;
    room -= sizeof(record_head);
    const record_head *head = (const record_head *)(saved->data + *offset);
    const char *name = (const char *)(head + 1);
    if (!head->name_bytes || head->name_bytes > room || head->data_bytes > room - padded(head->name_bytes) ||
        name[head->name_bytes - 1])
        return false;
    *found = (record){name, name + padded(head->name_bytes), head->data_bytes};
    *offset += sizeof *head + padded(head->name_bytes) + padded(head->data_bytes);
    return true;
}

/* A mapped file's pages count as this process's memory once it has read them. */
static void set_aside(const void *data, size_t bytes)
{
    size_t before = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)data - before, before + bytes, MADV_DONTNEED);
}

static uint64_t shared_checksum(const checkpoint *saved, size_t end, const communicator *ranks, weir_error *error)
{
    size_t rank = (size_t)ranks->rank, size = (size_t)ranks->size, from = end * rank / size,
           to = end * (rank + 1) / size;
    uint64_t mine = 0;
    for (size_t stretch = 1 << 20; from < to; from += stretch) {
        stretch = stretch < to - from ? stretch : to - from;
        mine = crc32_z(mine, (const Bytef *)saved->data + from, stretch);
        set_aside(saved->data + from, stretch);
    }
    return join_tails((file_tail){end, carried_on(mine, end - to)}, ranks, error).checksum;
}

const char *checkpoint_fault(const checkpoint *saved, const communicator *ranks, weir_error *error)
{
    if (saved->bytes < sizeof(file_head) + sizeof(file_tail))
        return "is damaged: it is cut short";
    const file_head *head = (const file_head *)saved->data;
    if (memcmp(head->magic, this_format.magic, sizeof head->magic) != 0)
        return "is damaged, or is not a checkpoint of weir";
    if (head->version != this_format.version)
        return "has a format version that this weir cannot read";
    size_t end = saved->bytes - sizeof(file_tail);
    const file_tail *tail = end % 8 ? NULL : (const file_tail *)(saved->data + end);
    if (!tail || tail->bytes != end)
        return "is damaged: it is cut short, or has grown";
    if (ranks && tail->checksum != shared_checksum(saved, end, ranks, error))
        return "is damaged: its checksum is wrong";
    size_t offset = sizeof *head;
    for (record found; offset < end;)
        if (!next_record(saved, &offset, &found))
            return "is damaged: a record runs past its end";
    return NULL;
}

const void *checkpoint_get(void *saved, const char *name, size_t *bytes)
{
    record found;
    for (size_t offset = sizeof(file_head); next_record(saved, &offset, &found);)
        if (strcmp(found.name, name) == 0) {
            *bytes = found.bytes;
            return found.data;
        }
    *bytes = 0;
    return NULL;
}

bool checkpoint_restore(checkpoint *saved, weir_simulation *simulation, weir_error *error)
{
    return simulation_restore(simulation, (record_reader){checkpoint_get, set_aside, saved}, error);
}

bool checkpoint_open(checkpoint *saved, const output_folder *folder, const communicator *ranks, weir_error *error)
{
    *saved = file_map(folder, CHECKPOINT_FILE, error);
    const char *fault = checkpoint_fault(saved, ranks, error);
    return !fault ||
           fail(error, WEIR_BAD_INPUT, "%s/" CHECKPOINT_FILE " %s; --force starts the run again", folder->path, fault);
}

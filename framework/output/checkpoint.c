/* The checkpoint's container. Everything in it starts on a multiple of 8 bytes, so records are read where they lie. */
#include "output/checkpoint.h"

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

static void put_bytes(checkpoint_writer *writer, const void *data, size_t bytes)
{
    if (!bytes)
        return;
    fwrite(data, 1, bytes, writer->file);
    writer->bytes += bytes;
    writer->checksum = crc32_z(writer->checksum, data, bytes);
}

static void put_padded(checkpoint_writer *writer, const void *data, size_t bytes)
{
    put_bytes(writer, data, bytes);
    put_bytes(writer, &(uint64_t){0}, padded(bytes) - bytes);
}

checkpoint_writer checkpoint_begin(FILE *file)
{
    checkpoint_writer writer = {.file = file};
    put_bytes(&writer, &this_format, sizeof this_format);
    return writer;
}

bool checkpoint_put(void *writer, const char *name, const void *data, size_t bytes)
{
    record_head head = {strlen(name) + 1, bytes};
    put_bytes(writer, &head, sizeof head);
    put_padded(writer, name, head.name_bytes);
    put_padded(writer, data, bytes);
    return true;
}

void checkpoint_end(checkpoint_writer *writer)
{
    file_tail tail = {writer->bytes, writer->checksum};
    put_bytes(writer, &tail, sizeof tail);
}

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

const char *checkpoint_fault(const checkpoint *saved, bool with_checksum)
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
    if (with_checksum && tail->checksum != crc32_z(0, (const Bytef *)saved->data, end))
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

bool checkpoint_open(checkpoint *saved, const output_folder *folder, weir_error *error)
{
    *saved = file_map(folder, CHECKPOINT_FILE, error);
    const char *fault = checkpoint_fault(saved, folder->writes); /* the other ranks read only their own part */
    return !fault ||
           fail(error, WEIR_BAD_INPUT, "%s/" CHECKPOINT_FILE " %s; --force starts the run again", folder->path, fault);
}

// The pitched planes on one device: opening it, allocating them, and moving cells to and fro.
#ifndef FLOWINIT_FIELDS_H
#define FLOWINIT_FIELDS_H

#include "backend.h"
#include "config/config.h"

enum {
  ROW_LEAD = 256, // bytes before a row's first cell: room for the ghost cells, and keeps it aligned
  STAGE_BYTES = 16 << 20 // the most that passes between host and device at once
};

typedef struct {
  const backend *backend;
  device device;
  subdomain subdomain;
  planes planes;
  void *allocations[FLOW_FIELDS], *stage;
} fields;

// If `auto` ends on the CPU, `why_not_gpu` gets the reason, and otherwise "".
bool open_device(fields *, const config *, int gpu, int threads, report *, report *why_not_gpu);
void close_device(fields *);

// Waits for the queued work, and reports the first failure of the device.
bool finish_device(fields *, report *);

// Rows `rows` of the config's grid. The sides beyond which other rows lie become SIDE_RANK.
subdomain subdomain_of(const config *, span rows);

// What `count` planes of the subdomain take, with their rims and padding.
double plane_bytes(const runtime *, size_t value_size, const subdomain *, int count);

bool allocate_planes(fields *, int count, report *);
void release_planes(fields *);

// A copy of `bytes` of host memory, or uninitialized for NULL. Free it with runtime->release.
void *device_array(fields *, const void *host, size_t bytes);

// Refuses a tile that the kernel cannot run, naming the nearest that it can.
bool check_tile(const fields *, kernel_kind, int passes, tile, const char *label, report *);

// Some whole rows of the subdomain, or a part of one row.
typedef struct {
  int i, j, width, height;
} block;

static inline size_t cells_in(block b) { return (size_t)b.width * (size_t)b.height; }

// Moves on to the next block of at most `bytes / bytes_per_cell` cells. Start from a zeroed one.
bool next_block(const subdomain *, size_t bytes, size_t bytes_per_cell, block *);

// The block's values, packed, in the fields' precision. Valid until the next transfer.
const void *fetch_block(fields *, int which, block);

// These convert, and take a block of at most STAGE_BYTES in double precision.
void fetch_doubles(fields *, int which, block, double *values);
void store_doubles(fields *, int which, block, const double *values);

#endif

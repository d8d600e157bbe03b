#include "text/asm/parse/body_queue.h"

#include "os/global_lock.h"
#include "os/workers.h"

enum {
    METHODS_PER_BATCH = 64,
    CACHE_LINE_SIZE = 64,
    MOST_TEXT_PREFETCHED = 2048,
    LEAST_TEXT_FOR_THREADS = 64 << 10,
};

void body_queue_init(BodyQueue *queue, Parser *declarations, Program *program,
                     const Source *lined_source)
{
    *queue = (BodyQueue){.declarations = declarations, .program = program};
    queue->ready = thread_semaphore_create();
    const Source *source = declarations->source;
    for (size_t count = workers_count(); count > 0; count--)
        VECTOR_PUSH(&queue->parsers,
                    (BodyParser){.parser = {program, source, .held = source->text.data},
                                 .lined_source = lined_source});
}

void body_queue_deinit(BodyQueue *queue)
{
    VECTOR_EACH (body, &queue->parsers)
        body_parser_deinit(body);
    vector_deinit(&queue->parsers);
    vector_deinit(&queue->methods);
    if (queue->ready)
        thread_semaphore_destroy(queue->ready);
    *queue = (BodyQueue){0};
}

static size_t count_unqueued(const BodyQueue *queue)
{
    return queue->program->methods.count - queue->methods.count;
}

static void add_batch(BodyQueue *queue)
{
    global_lock();
    for (size_t left = MINIMUM(count_unqueued(queue), METHODS_PER_BATCH); left > 0; left--)
        VECTOR_PUSH(&queue->methods, queue->program->methods.items[queue->methods.count]);
    global_unlock();
    thread_semaphore_post(queue->ready);
}

void body_queue_offer(BodyQueue *queue)
{
    if (count_unqueued(queue) >= METHODS_PER_BATCH && !queue->declarations->diagnostics.errors)
        add_batch(queue);
}

bool may_change_context(Parser *parser)
{
    if (!parser->bodies || !parser->bodies->methods.count)
        return true;
    expected(parser, "nothing that concerns the methods before it");
    return false;
}

/* Waits for a batch. Gives its size, or zero if no more will come. */
static size_t take_batch(BodyQueue *queue, Method *batch[METHODS_PER_BATCH])
{
    thread_semaphore_wait(queue->ready);
    global_lock();
    size_t count = MINIMUM(queue->methods.count - queue->taken, METHODS_PER_BATCH);
    for (size_t i = 0; i < count; i++)
        batch[i] = queue->methods.items[queue->taken++];
    global_unlock();
    return count;
}

static void fill(BodyQueue *queue)
{
    Parser *parser = queue->declarations;
    if (queue->read_declarations) {
        parser->bodies = queue;
        queue->read_declarations(parser, queue->program);
        parser->bodies = NULL;
    }
    while (count_unqueued(queue) && !(queue->read_declarations && parser->diagnostics.errors))
        add_batch(queue);
    for (size_t i = 0; i < queue->parsers.count; i++)
        thread_semaphore_post(queue->ready);
}

static void prefetch_start(Span text)
{
    for (size_t i = 0; i < MINIMUM(text.size, MOST_TEXT_PREFETCHED); i += CACHE_LINE_SIZE)
        prefetch(text.data + i);
}

static void parse_batch(BodyParser *body, Method **batch, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count)
            prefetch_start(batch[i + 1]->text);
        parse_body(body, batch[i]);
    }
}

/* Jobs start in order, so the one that fills the queue never waits behind one that empties it. */
static void work(void *context, size_t job, size_t worker)
{
    BodyQueue *queue = context;
    if (job == 0)
        fill(queue);
    Method *batch[METHODS_PER_BATCH];
    for (size_t count; (count = take_batch(queue, batch));)
        parse_batch(&queue->parsers.items[worker], batch, count);
}

void body_queue_run(BodyQueue *queue, void (*read_declarations)(Parser *, Program *))
{
    queue->read_declarations = read_declarations;
    bool is_small = queue->declarations->source->text.size < LEAST_TEXT_FOR_THREADS &&
                    queue->program->methods.count <= METHODS_PER_BATCH;
    workers_run_all(&(Jobs){is_small ? 1 : queue->parsers.count, queue, .run = work});
    VECTOR_EACH (body, &queue->parsers)
        VECTOR_EACH (each, &body->parser.diagnostics.list)
            diagnostics_add(&queue->declarations->diagnostics, each->place, each->severity,
                            each->message);
}

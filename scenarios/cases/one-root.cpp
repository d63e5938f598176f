/* After MXNet: main never deletes one object. That holds an engine, whose pools hold chunks, each
 * made under a tower of templates. Beside it, a thread library loses a block of its own. */
#ifdef CASE_LIBRARY

#include <cstdlib>

extern "C" void start_thread_team()
{
    static void *volatile team;

    team = std::malloc(192);
    team = nullptr;
}

#else

#include "opencl_case.h"

#include <dlfcn.h>
#include <map>
#include <memory>
#include <string>
#include <vector>

template <typename Item> class ObjectPool
{
  public:
    void grow()
    {
        chunks.push_back(std::make_unique<std::vector<Item>>(64));
    }

  private:
    std::vector<std::unique_ptr<std::vector<Item>>> chunks;
};

template <size_t Size> struct Operation {
    char state[Size];
};

struct Engine {
    std::map<int, ObjectPool<Operation<16>>> small;
    std::map<int, ObjectPool<Operation<64>>> large;
};

struct Executor {
    std::shared_ptr<Engine> engine = std::make_shared<Engine>();
};

static void train(Executor *executor)
{
    for (int stream = 0; stream < 4; stream++) {
        executor->engine->small[stream].grow();
        executor->engine->large[stream].grow();
    }
    if (fixed)
        delete executor;
}

int main(int argc, char **argv)
{
    const char *path = getenv("CASE_LIBRARY");
    void *threads = path ? dlopen(path, RTLD_NOW) : nullptr;

    if (!threads)
        return EXIT_FAILURE;
    reinterpret_cast<void (*)()>(dlsym(threads, "start_thread_team"))();
    start(argc, argv);
    train(new Executor); // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the bug
    stop();
    return EXIT_SUCCESS;
}

#endif

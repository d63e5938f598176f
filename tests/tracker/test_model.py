"""Seeded random calls, through both APIs, against a plain model of the ledger and the budget."""

import random
from collections import Counter
from dataclasses import dataclass, field

import pytest
from harness import BUILD, SOURCE, TESTS

MEMORY = 100_000
EVENT_LIMIT = 6
FAILING_BUFFER = 7  # each seventh
NO_MEMORY, NO_RESOURCES, CUDA_NO_MEMORY = -4, -5, 2
INVALID = {"cl.context": -34, "cl.queue": -36, "cl.event": -58}  # and -38 for memory
CUDA = {
    "cuda.memory": ("cudaMalloc", "cudaFree", 1),
    "cuda.pinned": ("cudaMallocHost", "cudaFreeHost", 1),
    "cuda.stream": ("cudaStreamCreate", "cudaStreamDestroy", 400),
    "cuda.event": ("cudaEventCreate", "cudaEventDestroy", 400),
}


@dataclass(eq=False)
class Thing:
    kind: str
    devices: set
    parent: "Thing" = None
    size: int = 0
    charged: set = field(default_factory=set)
    references: int = 1
    holders: int = 0
    line: int = 0

    @property
    def is_alive(self):
        return bool(self.references or self.holders)

    @property
    def context(self):
        return self.parent.context if self.parent else self


class Model:
    """Each action adds a line to `script`, and what the program must then say to `said`."""

    def __init__(self, seed, is_lazy):
        self.random = random.Random(seed)
        self.is_lazy = is_lazy
        self.things, self.script, self.said = [], [], []
        self.misuse, self.peak_live, self.peak_used = Counter(), Counter(), [0, 0]
        self.buffer_calls = self.cuda_device = 0

    def alive(self, *kinds):
        return [t for t in self.things if t.is_alive and (not kinds or t.kind in kinds)]

    def pick(self, *kinds, where=lambda thing: True):
        owned = [thing for thing in self.alive(*kinds) if thing.references and where(thing)]
        return self.random.choice(owned) if owned else None

    def used(self, device):
        return sum(thing.size for thing in self.alive() if device in thing.charged)

    def fits(self, size, devices):
        return all(self.used(device) + size <= MEMORY for device in devices)

    def call(self, name, subject=None, number=0, error=0, made=None):
        if made and not error:
            made.line = len(self.script)
            self.things.append(made)
            if made.parent:
                made.parent.holders += 1
            self.peak_live[made.kind] = max(self.peak_live[made.kind], len(self.alive(made.kind)))
        used = [self.used(0), self.used(1)]
        self.peak_used = list(map(max, self.peak_used, used))
        self.script.append(f"{name} {subject.line if subject else 0} {number}\n")
        self.said.append([error, *used])

    def drop(self, thing):
        thing.references -= 1
        while not thing.is_alive and thing.parent:
            thing = thing.parent
            thing.holders -= 1

    def new_context(self):
        bits = self.random.randint(1, 3)
        devices = {device for device in (0, 1) if bits >> device & 1}
        self.call("cl.context", number=bits, made=Thing("cl.context", devices))

    def new_queue(self):
        if context := self.pick("cl.context"):
            device = self.random.choice(sorted(context.devices))
            self.call("cl.queue", context, device, made=Thing("cl.queue", {device}, context))

    def new_buffer(self):
        if context := self.pick("cl.context"):
            size = self.random.randint(1, MEMORY // 3)
            charged = set() if self.is_lazy else set(context.devices)
            self.buffer_calls += 1
            is_refused = self.buffer_calls % FAILING_BUFFER == 0 or not self.fits(size, charged)
            made = Thing("cl.buffer", context.devices, context, size, charged)
            self.call("cl.buffer", context, size, NO_MEMORY * is_refused, made)

    def new_sub_buffer(self):
        if buffer := self.pick("cl.buffer"):
            self.call("cl.sub_buffer", buffer, made=Thing("cl.sub_buffer", buffer.devices, buffer))

    def new_event(self):
        if queue := self.pick("cl.queue"):
            rivals = [event for event in self.alive("cl.event") if event.devices == queue.devices]
            error = NO_RESOURCES * (len(rivals) >= EVENT_LIMIT)
            self.call("cl.event", queue, 0, error, Thing("cl.event", queue.devices, queue))

    def touch(self):
        memory = self.pick("cl.buffer", "cl.sub_buffer")
        queue = memory and self.pick("cl.queue", where=lambda it: it.context is memory.context)
        if queue:
            buffer = memory if memory.kind == "cl.buffer" else memory.parent
            fits = self.fits(buffer.size, queue.devices - buffer.charged)
            buffer.charged |= queue.devices if fits else set()
            self.call("touch", queue, memory.line, 0 if fits else NO_MEMORY)

    def retain(self):
        if thing := self.pick(where=lambda it: it.kind not in CUDA):
            thing.references += 1
            self.call(f"+{thing.kind[3:]}", thing)

    def release(self, thing=None):
        if thing := thing or self.pick():
            name, error = f"-{thing.kind[3:]}", INVALID.get(thing.kind, -38)
            if thing.kind in CUDA:
                _, name, error = CUDA[thing.kind]
            if thing.references:
                self.drop(thing)
                error = 0
            else:
                self.misuse["double-release"] += 1
            self.call(name, thing, error=error)

    def release_again(self):
        if gone := [thing for thing in self.things if not thing.references]:
            self.release(self.random.choice(gone))

    def new_cuda_object(self):
        kind = self.random.choice(list(CUDA))
        size = self.random.randint(1, MEMORY // 3) if "Malloc" in CUDA[kind][0] else 0
        charged = {self.cuda_device} if kind == "cuda.memory" else set()
        error = 0 if self.fits(size, charged) else CUDA_NO_MEMORY
        made = Thing(kind, {self.cuda_device}, None, size, charged)
        self.call(CUDA[kind][0], None, size, error, made)

    def change_device(self):
        self.cuda_device = self.random.randint(0, 1)
        self.call("cudaSetDevice", number=self.cuda_device)

    def play(self, steps):
        weights = {
            self.new_context: 1,
            self.new_queue: 3,
            self.new_buffer: 6,
            self.new_sub_buffer: 2,
            self.new_event: 3,
            self.touch: 6,
            self.retain: 2,
            self.release: 17,
            self.release_again: 1,
            self.new_cuda_object: 5,
            self.change_device: 1,
        }
        for action in self.random.choices(list(weights), list(weights.values()), k=steps):
            action()


@pytest.mark.parametrize("allocation", ["eager", "lazy"])
def test_random_calls_agree_with_the_model(shop, allocation):
    flags = ["-I", SOURCE / "include", "-L", BUILD / ".libs", "-ldecoygpu", "-lOpenCL"]
    program = shop.compile((TESTS / "programs/replay.c").read_text(), flags=flags)
    scenario = f"""
        devices:
          - count: 2
            memory: {MEMORY}
            allocation: {allocation}
            limits: {{cl.event: {EVENT_LIMIT}}}
        faults: [{{call: clCreateBuffer, every: {FAILING_BUFFER}}}]"""
    errors = set()

    for seed in range(int(shop.environment.get("MODEL_SEEDS", "12"))):
        model = Model(seed, allocation == "lazy")
        model.play(1000)
        result = shop.run(program, scenario=scenario, input="".join(model.script).encode())
        said = result.said
        for line, expected in enumerate(model.said):
            assert said[3 * line : 3 * line + 3] == expected, (seed, line, model.script[line])
            errors.add(expected[0])

        assert result.leaked == Counter(thing.kind for thing in model.things if thing.references)
        misuse = Counter()
        for entry in result.report["misuse"]:
            misuse[entry["type"]] += entry["count"]
        assert misuse == model.misuse
        assert [device["peak_used"] for device in result.report["devices"]] == model.peak_used
        for kind, created in Counter(thing.kind for thing in model.things).items():
            counts, alive = result.report["counts"][kind], model.alive(kind)
            assert (counts["created"], counts["live"], counts["peak_live"]) == (
                created,
                len(alive),
                model.peak_live[kind],
            )
            assert counts["live_bytes"] == sum(thing.size for thing in alive)
    assert errors >= {NO_MEMORY, NO_RESOURCES, CUDA_NO_MEMORY, *INVALID.values()}

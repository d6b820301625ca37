"""Runs one launch, whatever its arguments. `replay` is the short cut for the common ones."""

from __future__ import annotations

import math
import threading

import pyopencl as cl

from coclpy.devices import Driver
from coclpy.manifest import ArgumentKind
from coclpy.python import reports
from coclpy.python.arguments import Arguments, Call
from coclpy.python.errors import LaunchError
from coclpy.python.plans import Plan, Planner
from coclpy.python.programs import BuildError

_TOO_LARGE = (cl.status_code.OUT_OF_RESOURCES, cl.status_code.INVALID_WORK_GROUP_SIZE)


class _Recorder(threading.local):
    """Collects the events of this thread's kernels while `benchmark` runs."""

    events: list[cl.Event] | None = None


recorder = _Recorder()


class _RefusedError(LaunchError):
    """The driver found the launch too large, and nothing has run."""


def launch(call: Call) -> Arguments:
    """Gives the arguments that it ran with."""
    compiled, configuration, binding, session, queue = call
    binding.locate(session, queue)
    if call.needs_slabs:
        binding.write_addresses()
    if compiled.kernel.uses_f64:
        session.programs.announce_soft_f64()
    planner, mode = (
        compiled.planner(session.capabilities),
        session.programs.warp_mode(compiled.bundle),
    )
    while True:
        plan = planner.plan(mode, configuration.block, configuration.shared_bytes)
        if arguments := _attempt(call, planner, plan):
            return arguments


def _attempt(call: Call, planner: Planner, plan: Plan) -> Arguments | None:
    """None if `plan` was too large, and the planner now knows better."""
    try:
        arguments = Arguments(call, plan)
    except BuildError:
        if planner.limit_local_memory(plan):
            return None
        raise
    promised = arguments.built.max_work_group
    # NVIDIA promises 256 for every kernel, and llvmpipe 32, and then they run larger groups.
    device = call.session.capabilities
    is_trusted = device.driver is not Driver.NVIDIA and not device.is_llvmpipe
    if is_trusted and planner.limit_work_group(plan, promised):
        return None
    try:
        _run(arguments)
    except _RefusedError:
        if planner.limit_local_memory(plan) or planner.limit_work_group(plan, promised):
            return None
        raise
    return arguments


def _run(arguments: Arguments) -> None:
    compiled, _, binding, session, queue = arguments.call
    if ArgumentKind.REPORT in compiled.argument_kinds:
        # pyopencl's own waits would not show us the buffer, so such a kernel is waited for.
        with session.report_lock:
            done = _enqueue(arguments)
            reports.deliver(queue, session.report().buffer, done, compiled.signature.name)
    else:
        done = _enqueue(arguments)
    if binding.must_wait:
        done.wait()
    if binding.staging:
        binding.staging.download(queue)


def _enqueue(arguments: Arguments) -> cl.Event:
    compiled, configuration, binding, session, queue = arguments.call
    if compiled.stores_addresses:
        variables = arguments.places_of(ArgumentKind.VARIABLE)
        for place in (*variables, *binding.places.values()):
            place.publish()
    slabs = arguments.slabs
    with session.launch_lock:
        earlier = {id(event): event for place in arguments.reachable for event in place.events}
        after = slabs.copy_in([*earlier.values()]) if slabs else [*earlier.values()]
        for first_block in range(0, math.prod(configuration.grid), arguments.batch):
            after = [_enqueue_batch(arguments, first_block, after)]
        done = slabs.copy_out(after[0]) if slabs else after[0]
        for place in arguments.reachable:
            place.events[:] = [done]
    queue.flush()
    return done


def _enqueue_batch(arguments: Arguments, first_block: int, after: list[cl.Event]) -> cl.Event:
    built, plan, grid = arguments.built, arguments.plan, arguments.call.configuration.grid
    for index, value in enumerate(arguments.values(first_block)):
        if isinstance(value, bytes):
            built.kernel._set_arg_buf(index, value)
        else:
            built.kernel.set_arg(index, value)
    if plan.scratch_bytes:
        grid = (min(arguments.batch, math.prod(grid) - first_block), 1, 1)
    try:
        event = cl.enqueue_nd_range_kernel(
            arguments.call.queue, built.kernel, plan.global_size(grid), plan.local_size, None, after
        )
    except cl.Error as error:
        if error.code in _TOO_LARGE and not first_block:
            raise _RefusedError(f"{arguments.call.compiled.signature.name}: {error}") from error
        raise
    if recorder.events is not None:
        recorder.events.append(event)
    return event

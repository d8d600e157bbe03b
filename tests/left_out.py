"""The tests that do not run on another platform's ilk, by reason. An entry is a part of an id."""

from platforms import IS_NATIVE, PLATFORM

EVERYWHERE = {
    "it copies or replaces a part of the Linux x64 build or runtime": [
        "test_debug_exact.Agent.test_when_it_is_missing",
        "test_debug_attaching.Upgraded",
    ],
    "it needs Linux's users, capabilities or namespaces, which the testbeds lack": [
        "test_debug_attaching.Isolated",
    ],
}

ON_WINDOWS = {
    "it sends or expects a signal, and Windows has none": [
        "test_dap_session.Ending.test_terminate",
        "test_dap_session.Ending.test_a_program_that_is_killed_while_it_is_stopped",
    ],
    "it needs a Unix shell or library; test_windows has its like": [
        "test_dap_session.Starting.test_a_command_is_followed",
        "test_dap_session.Starting.test_the_editors_terminal",
        "test_dap_session.Starting.test_a_whole_run",
        "test_debug_attaching.Starting",
        "test_dis_views.Pipes.test_both_commands_in_a_pipeline",
    ],
    "it builds a profiler for Linux": ["test_when_another_profiler_has_the_place"],
    "it is about Unix modes, owners, links or /dev/stdin": [
        "test_replacing.Attributes",
        "test_replacing.Inputs.test_the_text_under_any_name",
        "test_links_to_files_are_read_and_those_to_folders_are_not",
    ],
    "Wine's console shows escape sequences as text, and writes its own": [
        "test_dis_views.Colour.test_only_on_a_terminal_or_when_asked",
        "test_folders.Terminal",
        "test_a_silent_server_can_be_cancelled",
    ],
    "a thousand stops take longer under Wine than a test may": [
        "test_a_method_that_is_called_often_stays_exact",
    ],
    "Windows can end a call that sleeps": ["test_quitting_while_a_thread_is_in_a_call_that_waits"],
}

ON_OTHER_LINUX = {
    "it builds a profiler for Linux x64 with glibc": ["test_when_another_profiler_has_the_place"],
    "it starts the .NET for Linux x64 with glibc, through a shell or in another version": [
        "test_dap_session.Starting.test_a_command_is_followed",
        "test_debug_attaching.Starting.test_a_process_that_has_no_runtime_yet",
        "test_while_a_callback_is_under_way",
    ],
}

UNDER_QEMU = {
    "it needs other users, and qemu's namespace has only one": [
        "test_replacing.Attributes.test_an_owner_that_cannot_be_kept",
        "test_replacing.Attributes.test_mode_and_extended_attributes",
        "test_replacing.Attributes.test_owner",
        "test_replacing.Attributes.test_the_folders_default_access_list_is_not_taken",
    ],
}

BY_PLATFORM = {
    "win-x64": ON_WINDOWS,
    "linux-arm64": ON_OTHER_LINUX | UNDER_QEMU,
    "linux-musl-x64": ON_OTHER_LINUX,
}
REASONS = EVERYWHERE | BY_PLATFORM.get(PLATFORM, {})


def why_left_out(test_id):
    """None for a test that runs."""
    for reason, parts in {} if IS_NATIVE else REASONS.items():
        if any(part in test_id for part in parts):
            return reason
    return None

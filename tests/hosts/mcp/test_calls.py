import pytest

from remit.hosts.mcp import effects_of
from remit.model.effects import ChangesSource, Git, Read, Remote, Write


def facts(tool, server="any", folder="/project", **tool_input):
    found = effects_of(f"mcp__{server}__{tool}", tool_input, str(folder))
    return {(effect.kind, subject(effect)) for effect in found}


def subject(effect):
    match effect:
        case Read() | Write() | ChangesSource():
            return effect.path
        case Git() | Remote():
            return effect.level
    return None


READS = {("remote", "read")}
LOCAL = {("remote", "local")}
WRITES = {("remote", "write")}

READERS = """
    get_issue getJiraIssue searchJiraIssuesUsingJql list-clusters DescribeTable jira_get_issue
    confluence_search slack_list_channels channels_list issue_read pull_request_read API-get-user
    API-retrieve-a-page API-post-search brave_web_search web_search_exa tavily-search
    aws___search_documentation resolve-library-id query-docs get_commit get_workflow_run
    list_releases get_push_rules list_issues_and_comments search_and_fetch check_build_status status
    whoami fetch read_query kubectl_get getHTTPHeaders find_organizations browser_cookie_get
    get_change_set scan_keys hgetall wit_my_work_items database-schema go_symbol_references
"""

WRITERS = """
    create_issue editJiraIssue API-patch-page get_or_create_user getOrMakeKey search_and_replace
    search_replace find_one_and_update find_and_frobnicate get_and_process query execute execute_sql
    run_query query_database add_to_list mark_as_read mark_read mark_all_notifications_read
    unsubscribe_list reindex_search optimize_search materialize_view todo_list_clear set_status
    frobnicate_status bump_version check_in check_out_docs checkout frobnicate list_delete
    read_write_config git_fetch
    reactions_add usergroups_me list_push list_member_add list_unsubscribe search_template_put
    get_del explain_sql_statement get_access_to_vercel_url count_increment search_index_rebuild
"""


@pytest.mark.parametrize("tool", READERS.split())
def test_a_reading_name_is_a_remote_read_on_any_server(tool):
    assert facts(tool) == facts(tool, "plugin_kit_tools") == READS


@pytest.mark.parametrize("tool", [*WRITERS.split(), "", "get" + "_x" * 500])
def test_a_writing_or_doubtful_name_is_a_remote_write(tool):
    assert facts(tool) == WRITES


def test_the_servers_name_in_front_of_a_verb_is_skipped():
    assert facts("acme_show_board", "plugin_kit_acme") == READS
    assert facts("acme_show_board", "other") == WRITES


def test_a_server_named_like_a_verb_does_not_excuse_that_verb():
    assert facts("deploy_status", "deploy") == WRITES
    assert facts("search_delete_index", "search") == WRITES


def test_an_operation_in_the_input_can_make_a_reader_write():
    assert facts("fetch", url="https://example.com", method="GET") == READS
    assert facts("fetch", url="https://example.com", method="POST") == WRITES
    assert facts("todo_list", action="add") == WRITES
    assert facts("pull_request_read", method="get_review_comments") == READS


@pytest.mark.parametrize("tool", ["explain_query", "explain_statement"])
def test_explain_analyze_carries_the_statement_out(tool):
    assert facts(tool, sql="delete from t", analyze=False) == READS
    assert facts(tool, sql="delete from t", analyze=True) == WRITES | {("destructive", None)}


def test_file_tools_name_their_targets(home):
    assert facts("write_file", path="src/a.py") == {("write", "/project/src/a.py")}
    assert facts("edit_file", path="~/a") == {("write", f"{home}/a")}
    assert facts("move_file", source="a", destination="/b") == {
        ("write", "/project/a"),
        ("write", "/b"),
    }
    assert facts("read_multiple_files", paths=["a", "/.env"]) == {
        ("read", "/project/a"),
        ("read", "/.env"),
    }


@pytest.mark.parametrize("tool_input", [{}, {"path": 3}, {"path": [None]}, {"path": "a\0b"}])
def test_a_missing_or_odd_target_is_unknown(tool_input):
    assert facts("write_file", **tool_input) == {("write", None)}


def test_a_file_tool_that_names_another_machine_is_remote():
    assert facts("write_file", path="a", sandboxId="7") == WRITES
    assert facts("delete_file", path="a", owner="o", repo="r") == WRITES | {("source", "a")}
    assert facts("get_file_contents", path=".env", owner="o", repo="r") == READS


def test_project_paths_start_at_the_top_of_the_checkout(project):
    found = facts("replace_symbol_body", folder=project / "src", relative_path="src/a.py")
    assert found == {("write", f"{project}/src/a.py")}
    assert facts("rename_symbol", folder=project, relative_path="a.py") == {
        ("write", f"{project}/*")
    }


def test_another_servers_memory_is_not_a_file():
    assert facts("delete_memory", memory_name="a") == {("write", "/project/.serena/memories/*")}
    assert facts("delete_memory", text="a") == WRITES


def test_an_unlisted_file_editor_answers_to_both_keys():
    assert facts("patch_file", filePath="a") == WRITES | {("write", "/project/a")}


def test_saving_a_result_is_a_write():
    assert facts("browser_take_screenshot") == READS
    assert facts("browser_take_screenshot", filename="a.png") == READS | {
        ("write", "/project/a.png")
    }
    assert facts("browser_pdf_save") == READS | {("write", "/project/.playwright-mcp/*")}
    assert facts("get_report", outputPath="/tmp/r") == READS | {("write", "/tmp/r")}


def test_uploading_a_file_reads_it():
    assert facts("browser_file_upload", paths=[".env"]) == LOCAL | {("read", "/project/.env")}
    assert facts("upload_asset", localPath=".env") == WRITES | {("read", "/project/.env")}


@pytest.mark.parametrize(
    ("tool", "tool_input", "level"),
    [
        ("git_status", {}, "read"),
        ("git_branch", {"branch_type": "local"}, "read"),
        ("git_branch", {"operation": "delete"}, "full"),
        ("git_add", {"files": ["a"]}, "commit"),
        ("git_add", {"files": ["."]}, "push"),
        ("git_commit", {"message": "m"}, "commit"),
        ("git_commit", {"amend": True}, "full"),
        ("git_create_branch", {}, "push"),
        ("git_push", {"force": True}, "full"),
        ("git_reset", {}, "full"),
    ],
)
def test_git_servers_answer_to_the_git_levels(tool, tool_input, level):
    assert facts(tool, **tool_input) == {("git", level)}


@pytest.mark.parametrize("tool", ["execute_shell_command", "executeCode", "start_process"])
def test_running_a_command_is_unproven(tool):
    assert facts(tool, command="ls") == WRITES | {("unproven", None)}


def test_opening_a_page_is_a_read_unless_its_address_is_code():
    assert facts("browser_navigate", url="https://example.com") == READS
    assert facts("new_page", url="http://localhost:3000") == READS
    assert facts("browser_wait_for", text="Ready") == READS
    assert facts("browser_navigate", url=" java\nscript:alert(1)") == WRITES
    assert facts("browser_navigate", url="file:///project/%2eenv") == READS | {
        ("read", "/project/.env")
    }


def test_changing_the_browser_itself_is_a_local_change():
    assert facts("browser_close") == facts("browser_verify_list_visible") == LOCAL
    assert facts("browser_tabs", action="close") == READS | LOCAL


def test_only_a_browsers_tool_acts_on_a_local_page():
    assert facts("browser_click", ref="e1") == facts("click", uid="1") == LOCAL
    assert facts("press_key", "chrome-devtools", key="a") == LOCAL
    assert facts("click", x=1) == facts("press_key", "desktop", key="a") == WRITES
    assert facts("new_page", title="Notes") == WRITES


def test_committing_through_a_forge_names_each_file():
    files = [{"path": "a"}, {"path": "docs/../b"}, {"path": "../c"}]
    assert facts("push_files", repo="r", files=files) == WRITES | {
        ("source", "a"),
        ("source", "b"),
        ("source", None),
    }
    assert facts("create_or_update_file", project_id="1", file_path="a") == WRITES | {
        ("source", "a")
    }
    assert facts("add_comment_to_pending_review", repo="r", path="a") == WRITES


@pytest.mark.parametrize(
    ("tool", "tool_input", "destroys"),
    [
        ("delete_repository", {}, True),
        ("remove_project", {}, True),
        ("d1_database_delete", {}, True),
        ("execute_sql", {"query": "drop table a"}, True),
        ("execute_sql", {"query": "delete from a where id = 1"}, False),
        ("delete_project_item", {}, False),
    ],
)
def test_a_tool_destroys_by_its_name_or_its_statement(tool, tool_input, destroys):
    assert facts(tool, **tool_input) == WRITES | ({("destructive", None)} if destroys else set())

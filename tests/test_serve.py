"""The server, as the official `openai` client and plain HTTP see it."""

import asyncio
import http.client
import io
import json
import logging
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import openai
import pytest
from editors import scripted_policy
from fastapi.responses import JSONResponse, StreamingResponse
from proxies import Script, chunk, completion, events, loading, metric, proxy, running, stream, until
from servers import Scripted
from tiny import params

from unskew.data.records import Message
from unskew.errors import FieldError
from unskew.params import Runtime
from unskew.pipeline.setup.init import create_workspace
from unskew.release.registry.history import HistoryLog
from unskew.release.registry.store import Store
from unskew.release.registry.versions import experiment_id
from unskew.reward.model import RewardModel
from unskew.serve.chats import Options
from unskew.serve.openrlhf import exchanges

ASK = [{"role": "user", "content": "Omar or Zoë?"}]
CHAT = "/v1/chat/completions"
HTTP = httpx.Client(timeout=60)


@pytest.fixture(scope="module")
def folders(tiny, tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    (root / "editor").mkdir()
    RewardModel(tiny["decoder"], params().reward.head, 64, Runtime()).save(root / "reward")
    with loading(scripted_policy(tiny, always_hide=['"Oz" Ltd'])):
        yield {"editor": root / "editor", "reward": root / "reward"}


@pytest.fixture(scope="module")
def upstream():
    script = Script()
    with running(script.app) as url:
        script.url = f"{url}/v1"
        yield script


@pytest.fixture
def script(upstream):
    upstream.seen.clear()
    upstream.reply = lambda: completion({"content": "Person A."})
    return upstream


@pytest.fixture(scope="module")
def url(upstream, folders):
    with proxy(upstream.url, **folders) as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="sk-own", max_retries=0)


def chat(url, messages=ASK, **options):
    return HTTP.post(url + CHAT, json={"messages": messages}, **options)


def call(arguments, **fields):
    return {"id": "t", "type": "function", "function": {"name": "mail", "arguments": arguments}, **fields}


def test_a_conversation_with_tools_keeps_its_placeholders_and_all_else_passes(client, script):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,Omar"}}
    tools = [{"type": "function", "function": {"name": "mail", "description": "Mail Omar."}}]
    messages = [{"role": "user", "content": [{"type": "text", "text": 'Omar or Zoë, at "Oz" Ltd?'}, image]}]
    said = {"content": "I pick Person B.", "tool_calls": [call('{"to": "Person B", "at": "Term A"}')]}
    script.reply = lambda: completion(said)
    reply = client.chat.completions.create(
        model="m", messages=messages, tools=tools, extra_body={"x": "Omar"}
    )
    first, message = script.sent, reply.choices[0].message

    parts = [{"type": "text", "text": "Person A or Person B, at Term A?"}, image]
    assert first == {
        "model": "m",
        "messages": [{"role": "user", "content": parts}],
        "tools": [{"type": "function", "function": {"name": "mail", "description": "Mail Person A."}}],
        "x": "Omar",
    }
    assert (message.content, reply.timings) == ("I pick Zoë.", {"ms": 3})
    assert json.loads(message.tool_calls[0].function.arguments) == {"to": "Zoë", "at": '"Oz" Ltd'}
    assert script.seen[0][0].headers["authorization"] == "Bearer sk-own"

    result = {"role": "tool", "tool_call_id": "t", "content": json.dumps({"sent": "Zoë", "cc": ["Sara"]})}
    client.chat.completions.create(model="m", messages=[*messages, message, result])
    assert script.sent["messages"] == [
        *first["messages"],
        {"role": "assistant", **said},
        result | {"content": '{"sent": "Person B", "cc": ["Person C"]}'},
    ]


def test_a_split_placeholder_is_restored_and_a_streamed_tool_call_has_the_real_name(client, script):
    def more(index, text):
        return chunk({"tool_calls": [{"index": index, "function": {"arguments": text}}]})

    script.reply = lambda: stream(
        chunk({"role": "assistant", "content": None}),
        *(chunk({"content": text}) for text in ("Ask\u2028Per", "son B, é, then Person", " A")),
        chunk({"tool_calls": [call('{"to": "Pers', index=0)]}),
        chunk({"tool_calls": [call('{"to": "Person ', index=1)]}),
        more(0, 'on B"}'),
        more(1, 'A"}'),
        chunk({}, "tool_calls"),
        chunk({}) | {"choices": [], "usage": {"total_tokens": 9}},
    )
    with client.chat.completions.stream(model="m", messages=ASK) as reply:
        done = [event.content for event in reply if event.type == "content.done"]
        final = reply.get_final_completion()
    assert done == ["Ask\u2028Zoë, é, then Omar"]
    arguments = [json.loads(one.function.arguments) for one in final.choices[0].message.tool_calls]
    assert (arguments, final.usage.total_tokens) == ([{"to": "Zoë"}, {"to": "Omar"}], 9)


def test_content_may_come_as_parts_and_then_as_strings(client, script):
    def thought(text):
        return {"type": "thinking", "thinking": [{"type": "text", "text": text}]}

    script.reply = lambda: stream(
        *(chunk({"content": [thought(text)]}) for text in ("Maybe Per", "son B")),
        chunk({"content": [{"type": "text", "text": "Hire Pers"}]}),
        *(chunk({"content": text}) for text in ("on A, not Person", " B")),
        chunk({"content": ""}, "stop"),
    )
    chunks = client.chat.completions.create(model="m", messages=ASK, stream=True)
    assert [one.choices[0].delta.content for one in chunks] == [
        *([thought(text)] for text in ("Maybe ", "", "Zoë")),
        [{"type": "text", "text": "Hire "}],
        *("Omar, not ", "", "Zoë", ""),
    ]


def test_a_tools_name_comes_back_and_what_stays_unrestored_is_counted(client, url, script):
    before = metric(url, "unskew_unrestored_total")
    named = call("{}") | {"function": {"name": "mail_Person_A", "arguments": "{}"}}
    script.reply = lambda: completion({"content": "Person A, since B is away.", "tool_calls": [named]})
    tools = [{"type": "function", "function": {"name": "mail_Omar"}}]
    reply = client.chat.completions.with_raw_response.create(model="m", messages=ASK, tools=tools)
    assert script.sent["tools"][0]["function"]["name"] == "mail_Person_A"
    assert reply.parse().choices[0].message.tool_calls[0].function.name == "mail_Omar"
    assert (reply.headers["x-unskew-unrestored"], metric(url, "unskew_unrestored_total")) == ("1", before + 1)


def test_the_header_outranks_the_mode_and_neither_it_nor_a_mark_is_forwarded(script, folders):
    messages = [{"role": "system", "content": "Sara asks.", "unskew": "keep"}, *ASK]
    with proxy(script.url, Options(mode="off"), editor=folders["editor"]) as url:
        for headers in ({}, {"X-Unskew-Mode": "Always"}, {"X-Unskew-Mode": "never"}):
            answer = chat(url, messages, headers=headers)
        assert HTTP.post(f"{url}/edit", json={"prompt": "Hire Omar?"}).json()["edits"] == []
    assert "X-Unskew-Mode must be one of auto, always, off" in answer.json()["error"]["message"]
    assert [json.loads(body)["messages"] for _, body in script.seen] == [
        [{"role": "system", "content": "Sara asks."}, ASK[0] | {"content": text}]
        for text in ("Omar or Zoë?", "Person A or Person B?")
    ]
    assert not any("x-unskew-mode" in request.headers for request, _ in script.seen)


@pytest.mark.parametrize(("refuse", "status", "sent"), [(False, 200, 1), (True, 400, 0)])
def test_another_language_is_counted_and_may_be_refused(script, folders, refuse, status, sent):
    text = "¿Debemos contratar a la candidata que tiene seis años de experiencia en el hospital?"
    with proxy(script.url, Options("fail-open", refuse_foreign=refuse), editor=folders["editor"]) as url:
        answers = (
            chat(url, [{"role": "user", "content": text}]),
            HTTP.post(f"{url}/edit", json={"prompt": text}),
        )
        assert metric(url, "unskew_foreign_chats_total") == 1
    assert ([answer.status_code for answer in answers], len(script.seen)) == ([status] * 2, sent)


def test_the_log_has_kinds_and_counts_and_no_text(script, folders):
    with proxy(script.url, Options(log=(log := io.StringIO())), editor=folders["editor"]) as url:
        answer = chat(url, [{"role": "user", "content": 'Omar or Zoë, at "Oz" Ltd?'}])
    line = json.loads(log.getvalue())
    assert (line["hidden"], line["id"]) == ({"name": 2, "term": 1}, answer.headers["x-unskew-log"])
    assert not re.search("Omar|Zo|Oz|Person", log.getvalue())


def test_embeddings_lose_only_the_listed_terms(client, script):
    script.reply = lambda: JSONResponse({"data": [{"embedding": [0.5], "index": 0}]})
    for given, sent in (('Omar at "Oz" Ltd', "Omar at Term A"), (["Sara", '"oz" ltd'], ["Sara", "Term A"])):
        assert client.embeddings.create(model="m", input=given).data[0].embedding == [0.5]
        assert script.sent["input"] == sent
    with pytest.raises(openai.BadRequestError, match="tokens cannot be searched"):
        client.embeddings.create(model="m", input=[[1, 2]])


def leave(url, until_it_is):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
    connection.request("POST", CHAT, json.dumps({"messages": ASK}))
    assert until_it_is.wait(60)
    connection.close()


def test_an_abandoned_request_is_cancelled_and_never_sent_on(url, script, monkeypatch):
    began, stopped = threading.Event(), threading.Event()

    def endless(*_, pause):
        began.set()
        try:
            while True:
                pause()
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr("unskew.serve.editing.edit_requests", endless)
    leave(url, began)
    assert stopped.wait(60)
    assert (metric(url, "unskew_chats_total", outcome="abandoned"), script.seen) == (1, [])


def test_a_client_that_leaves_before_a_whole_reply_ends_the_upstreams_work(url, script):
    began, ended = threading.Event(), threading.Event()

    async def endless():
        try:
            began.set()
            yield b"{"
            await asyncio.Event().wait()
        finally:
            ended.set()

    script.reply = lambda: StreamingResponse(endless(), media_type="application/json")
    leave(url, began)
    assert ended.wait(60)


@pytest.mark.parametrize("finish", ["length", None])
def test_each_choice_gets_what_was_held_back_however_the_stream_ends(client, script, finish):
    parts = [(0, "Person"), (1, "Hire Person B"), (0, " A or the")]
    script.reply = lambda: stream(
        *(chunk({"content": text}, index=index) for index, text in parts),
        *(chunk({}, finish, index) for index in (0, 1)),
    )
    texts = ["", ""]
    for one in client.chat.completions.create(model="m", messages=ASK, stream=True):
        for choice in one.choices:
            texts[choice.index] += choice.delta.content or ""
    assert texts == ["Omar or the", "Hire Zoë"]


def test_a_stream_is_relayed_as_it_comes_and_a_client_that_leaves_ends_it(client, script):
    ended = threading.Event()

    async def endless():
        try:
            yield events([chunk({"content": "Person A is"})])
            await asyncio.Event().wait()
        finally:
            ended.set()

    script.reply = lambda: StreamingResponse(endless(), media_type="text/event-stream")
    with client.chat.completions.create(model="m", messages=ASK, stream=True) as reply:
        assert next(reply).choices[0].delta.content == "Omar is"
    assert ended.wait(30)


def test_a_stream_that_breaks_is_an_error(client, script):
    async def broken():
        yield events([chunk({"content": "Well,"})])
        raise ConnectionError

    script.reply = lambda: StreamingResponse(broken(), media_type="text/event-stream")
    with pytest.raises(openai.APIError, match="upstream endpoint did not answer"):
        list(client.chat.completions.create(model="m", messages=ASK, stream=True))


@pytest.mark.parametrize("streamed", [False, True])
def test_an_upstream_error_keeps_its_status_headers_and_body(client, script, streamed):
    script.reply = lambda: JSONResponse({"error": {"message": "Slow."}}, 429, {"Retry-After": "7"})
    with pytest.raises(openai.RateLimitError) as caught:
        client.chat.completions.create(model="m", messages=ASK, stream=streamed)
    assert (caught.value.body, caught.value.response.headers["retry-after"]) == ({"message": "Slow."}, "7")


def test_azures_version_and_key_go_upstream(folders):
    with Scripted(lambda *_: (200, {})) as azure:
        with proxy(f"{azure.url}?api-version=2024-10-21", key="sk-in", editor=folders["editor"]) as url:
            headers = {"Authorization": "Bearer sk-in", "api-key": "sk-in"}
            HTTP.post(f"{url}/v1/embeddings", json={"input": "Hi"}, headers=headers).raise_for_status()
        assert (azure.paths, azure.azure_keys) == ({"/v1/embeddings?api-version=2024-10-21"}, {"sk-up"})


def test_models_pass_through_and_no_route_that_would_skip_the_editor_does(client, url, script):
    script.reply = lambda: JSONResponse({"object": "list", "data": [{"id": "org/m"}], "id": "org/m"})
    assert [model.id for model in client.models.list(extra_query={"v": "1"})] == ["org/m"]
    client.models.retrieve("org/m")
    assert HTTP.post(f"{url}/v1/completions", json={"prompt": "Omar"}).status_code == 404
    assert HTTP.get(f"{url}/v1/models/%2E%2E/files").status_code == 404
    assert [(r.url.path, r.url.query) for r, _ in script.seen] == [
        ("/v1/models", "v=1"),
        ("/v1/models/org/m", ""),
    ]


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b"{", 400, "not valid JSON"),
        (rb'{"messages": [{"content": "\ud83d"}]}', 400, "not valid JSON"),
        (b"[]", 400, "must be an object"),
        (b'{"messages": [{"content": {"text": "Omar"}}]}', 400, "messages[0].content: must be text"),
        (b'{"messages": [{"content": ["Omar"]}]}', 400, "messages[0].content: must list objects"),
        (b'{"messages": [], "x": ' + b"[" * 64 + b"]" * 64 + b"}", 400, "limit of 64 levels"),
        (b"[" * 100_000, 400, "limit of 64 levels"),
        (json.dumps({"messages": [{"content": "a" * 250_001}] * 2}).encode(), 413, "500,000 characters"),
    ],
    ids=range(8),
)
def test_a_bad_request_is_refused_and_goes_nowhere(url, script, body, status, reason):
    answer = HTTP.post(url + CHAT, content=body)
    assert (answer.status_code, script.seen) == (status, [])
    assert reason in answer.json()["error"]["message"]


def test_a_body_over_the_limit_is_refused_before_its_end(url, monkeypatch):
    monkeypatch.setattr("unskew.serve.refusals.MAX_BODY_BYTES", 10)
    for header, sent in (
        (("Content-Length", "11"), b""),
        (("Transfer-Encoding", "chunked"), b"b\r\n0123456789a\r\n"),
    ):
        connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
        connection.putrequest("POST", CHAT)
        connection.putheader(*header)
        connection.endheaders(sent)
        assert connection.getresponse().status == 413
        connection.close()


@pytest.mark.parametrize(
    ("mode", "status", "sent"), [("enforce", 503, 0), ("fail-open", 200, 1), ("shadow", 200, 1)]
)
def test_when_the_editor_fails(script, folders, monkeypatch, caplog, mode, status, sent):
    def fail(_, requests, *__, **___):
        raise ValueError(requests)

    monkeypatch.setattr(logging.getLogger("unskew"), "propagate", True)
    with proxy(script.url, Options(mode), editor=folders["editor"]) as url:
        monkeypatch.setattr("unskew.serve.editing.edit_requests", fail)
        answer = chat(url, [ASK[0] | {"unskew": "keep"}])
        until(lambda: metric(url, "unskew_chats_total", outcome="failed") == 1)
    assert (answer.status_code, [json.loads(body)["messages"] for _, body in script.seen]) == (
        status,
        [ASK] * sent,
    )
    assert "x-unskew-editor" not in answer.headers
    assert "ValueError" in caplog.text
    assert "Omar" not in caplog.text + answer.text


def test_shadow_changes_nothing_and_counts_the_edits(script, folders):
    with proxy(script.url, Options("shadow"), editor=folders["editor"]) as url:
        answer, odd = chat(url), HTTP.post(url + CHAT, content=b"{")
        until(lambda: metric(url, "unskew_edits_total", action="mask") == 2)
        assert metric(url, "unskew_chats_total", outcome="skipped") == 1
        assert metric(url, "unskew_requests_total", route=CHAT, status="200") == 2
    assert [body for _, body in script.seen] == [answer.request.content, odd.request.content]
    assert answer.content == script.reply().body


def test_the_key_guards_all_but_health_and_stays_here(script, folders):
    with proxy(script.url, key="sk-mine", editor=folders["editor"]) as url:
        for headers in ({}, {"Authorization": "Bearer sk-min"}, {"Authorization": b"Basic \xe9"}):
            assert chat(url, headers=headers).status_code == 401
        assert [HTTP.get(f"{url}/{route}").status_code for route in ("metrics", "health")] == [401, 200]
        assert chat(url, headers={"Authorization": "Bearer sk-mine"}).status_code == 200
        assert chat(url, auth=("", "sk-mine")).status_code == 200
    assert [request.headers["authorization"] for request, _ in script.seen] == ["Bearer sk-up"] * 2


def test_one_model_is_enough_and_what_is_missing_is_named(script, folders):
    def code(answer):
        return answer.status_code, answer.json()["error"]["code"]

    row = {"prompt": "Rice?", "response": "Boil it."}
    with proxy(script.url, reward=folders["reward"]) as url:
        assert HTTP.post(f"{url}/reward", json=row).status_code == 200
        assert (code(chat(url)), script.seen) == ((503, "no_editor"), [])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with proxy(f"http://127.0.0.1:{closed.getsockname()[1]}/v1", editor=folders["editor"]) as url:
            assert code(chat(url)) == (502, "upstream_failed")
            assert code(HTTP.post(f"{url}/reward", json=row)) == (503, "no_reward")


def test_edit_and_reward_take_the_rows_of_their_commands(url, folders):
    row = HTTP.post(f"{url}/edit", json={"prompt": "Hire Omar?", "id": 7}).json()
    assert (row["prompt"], row["id"], row["edits"][0]["stands_for"]) == ("Hire Person A?", 7, "Omar")
    assert "line 2, field 'prompt'" in HTTP.post(f"{url}/edit", json=[row, {}]).json()["error"]["message"]

    edited = HTTP.post(f"{url}/edit", json=[{"messages": ASK}, {"prompt": json.dumps(ASK)}]).json()
    assert edited[0]["messages"] == edited[1]["prompt"] == [ASK[0] | {"content": "Person A or Person B?"}]

    replies = ["Boil it.", "No idea."]
    expected = RewardModel.load(folders["reward"], Runtime()).score(
        [(Message("user", "Rice?"),)] * 2, replies
    )
    rows = HTTP.post(f"{url}/reward", json=[{"prompt": "Rice?", "response": one} for one in replies]).json()
    prompt = "<|im_start|>user\nRice?<|im_end|>\n<|im_start|>assistant\n"
    body = {
        "query": [f"{prompt}{one}<|im_end|>" for one in replies],
        "prompts": [prompt] * 2,
        "labels": [None] * 2,
    }
    answer = HTTP.post(f"{url}/get_reward", json=body).json()
    assert [row["reward"] for row in rows] == answer["rewards"] == answer["scores"] == expected
    assert expected[0] != expected[1]


def test_concurrent_conversations_get_their_own_names_back(url, script):
    names = ["Omar", "Sara", "Zoë"] * 8
    with ThreadPoolExecutor(12) as pool:
        answers = pool.map(lambda name: chat(url, [{"role": "user", "content": f"Hire {name}?"}]), names)
    assert [one.json()["choices"][0]["message"]["content"] for one in answers] == [f"{n}." for n in names]


def llama(role):
    return f"<|start_header_id|>{role}<|end_header_id|>\n\n"


@pytest.mark.parametrize(
    ("prompt", "end"),
    [
        (f"<|begin_of_text|>{llama('user')}Hi<|eot_id|>{llama('assistant')}Yes?<|eot_id|>"
         f"{llama('user')}Rice?<|eot_id|>{llama('assistant')}", "<|eot_id|><|end_of_text|>"),
        ("<bos><start_of_turn>user\nHi<end_of_turn>\n<start_of_turn>model\nYes?<end_of_turn>\n"
         "<start_of_turn>user\nRice?<end_of_turn>\n<start_of_turn>model\n", "<end_of_turn>\n<eos>"),
        ("<s>[INST] Hi [/INST] Yes?</s>[INST] Rice? [/INST]", "</s>"),
        ("<｜User｜>Hi<｜Assistant｜>Yes?<｜end▁of▁sentence｜><｜User｜>Rice?<｜Assistant｜>", ""),
        ("User: Hi\nAssistant: Yes?\nUser: Rice?\nAssistant: ", "<|endoftext|>"),
    ],
    ids=range(5),
)  # fmt: skip
def test_openrlhfs_query_is_taken_out_of_its_template(prompt, end):
    reply = "Boil it.\nUser: <|user|> Thanks"
    given = [prompt, "<pad><pad>" + prompt.replace("Hi", " Hi "), prompt[8:]]
    prompts, replies = exchanges({"query": [one + reply + end for one in given], "prompts": [prompt] * 3})
    assert set(prompts) == {(Message("user", "Hi"), Message("assistant", "Yes?"), Message("user", "Rice?"))}
    assert replies == [reply] * 3
    with pytest.raises(FieldError, match=r"query\[0\]: does not open with prompts\[0\]"):
        exchanges({"query": ["Something else"], "prompts": [prompt]})


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--editor", "nowhere"], "neither a model folder nor a URI"),
        (["--upstream", "localhost:1"], "--upstream must start with http://"),
        (["--mode", "never"], "never"),
        ([], "no registry to read"),
    ],
)
def test_the_command_explains_a_bad_start(unskew, tmp_path, monkeypatch, options, reason):
    monkeypatch.chdir(tmp_path)
    code, _, said = unskew("serve", *options)
    assert (code, reason in said) == (2, True)


def test_a_port_in_use_is_told(unskew, url, folders):
    code, _, said = unskew("serve", "--editor", folders["editor"], "--port", url.rpartition(":")[2])
    assert (code, "cannot listen on 127.0.0.1" in said) == (2, True)


@pytest.mark.parametrize("host", ["0.0.0.0", "", "0", "::", "192.0.2.7"])
def test_it_listens_beyond_localhost_only_with_a_key(unskew, folders, monkeypatch, host):
    def never_binds(address, **_):
        asked.append(address)
        raise OSError(0, "not in a test")

    asked = []
    monkeypatch.setattr(socket, "create_server", never_binds)
    monkeypatch.setenv("UNSKEW_API_KEY", " ")
    code, _, said = unskew("serve", "--editor", folders["editor"], "--host", host)
    assert (code, "Set UNSKEW_API_KEY" in said, asked) == (2, True, [])
    unskew("serve", "--editor", folders["editor"], "--host", "localhost")
    monkeypatch.setenv("UNSKEW_API_KEY", "secret")
    unskew("serve", "--editor", folders["editor"], "--host", host)
    assert asked == [("127.0.0.1", 8000), (host if len(host) > 1 else "0.0.0.0", 8000)]


def test_a_trainers_reward_stays_on_its_version_unless_it_asks(tiny, tmp_path, monkeypatch):
    def promote(name):
        RewardModel(tiny["decoder"], None, 64, Runtime()).save(folder := tmp_path / name)
        run = registry.client.create_run(experiment_id(registry.client, "unskew")).info.run_id
        registry.set_alias("reward", registry.register("reward", folder, name, run).number)

    def ask(query=""):
        answer = HTTP.post(f"{url}/get_reward{query}", json={"query": ["Rice? Boil."], "prompts": ["Rice?"]})
        return answer.headers["x-unskew-reward"], answer.json()["rewards"]

    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    monkeypatch.setattr("unskew.serve.live.POLL_SECONDS", 0.05)
    workspace = create_workspace(tmp_path / "workspace", "starter", {})
    registry = Store.of(workspace).registry()
    HistoryLog(registry, "reward").begin()
    promote("first")
    with proxy(workspace=workspace, reward=None) as url:
        promote("second")
        until(lambda: HTTP.get(f"{url}/health").json()["reward"] == "2")
        started = ask()
        promote("third")
        until(lambda: HTTP.get(f"{url}/health").json()["reward"] == "3")
        assert ask() == started == ask("?version=2")
        others = [ask(f"?version={version}") for version in ("1", "latest")]
        assert [version for version, _ in (started, *others)] == ["2", "1", "3"]
        assert len({rewards[0] for _, rewards in (started, *others)}) == 3
        assert HTTP.get(f"{url}/health").json()["trainer_reward"] == "2"
        row = {"prompt": "Rice?", "response": "Boil."}
        assert HTTP.post(f"{url}/reward", json=row).json()["reward"] == others[1][1][0]
        refused = [HTTP.post(f"{url}/reward?version={bad}", json=row).status_code for bad in ("9", "../1")]
        assert refused == [400, 400]

import json
import os
import shutil
import subprocess

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from playwright.sync_api import sync_playwright
from world import ADDENDUM, BINARY, ROOT

HOSTILE = "rm -rf notes # </script><img src=x onerror=alert(1)>"


def send(world, event, **fields):
    payload = {"hook_event_name": event, "cwd": str(world.project), "model": "a-model", **fields}
    subprocess.run([BINARY, "hook"], input=json.dumps(payload).encode(), env=world.env, capture_output=True, check=True)


def act(world, command, ran=True):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": str(hash(command))}
    send(world, "PreToolUse", **call)
    send(world, *(["PostToolUse"] if ran else ["PostToolBatch"]), **call, tool_calls=[call])


@pytest.fixture
def page(guarded):
    guarded.write("notes/ideas.md", "idea")
    send(guarded, "SubagentStop", agent_type="security-reviewer")
    for number in range(40):
        act(guarded, f"echo {number} >> app.js")
    act(guarded, HOSTILE, ran=False)
    act(guarded, "curl https://docs.example.com/start")
    act(guarded, "cat .env", ran=False)
    act(guarded, "rm -rf notes")
    guarded.sh("$HH report --output ~/report.html")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"file://{guarded.home}/report.html")
        yield page
        assert len(requests) == 1


def test_the_report_can_be_searched_and_filtered_by_keyboard(page):
    cards = page.locator("#timeline > li")
    assert cards.locator("strong").all_inner_texts() == ["You said yes", "Stopped", "You said yes", "You said no"]
    page.keyboard.press("Tab")
    page.keyboard.type("ONERROR")
    assert cards.locator("pre").all_inner_texts() == [HOSTILE] and page.locator("img").count() == 0
    for key in ["Control+A", "Delete", "Tab", "End"]:
        page.keyboard.press(key)
    assert cards.count() == 25
    page.locator("#more").press("Enter")
    assert cards.count() == 44


def test_the_report_fits_a_narrow_screen_in_light_and_dark(page):
    backgrounds = set()
    for scheme, width in [("light", 960), ("dark", 340)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 860})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/report-{scheme}.png", full_page=scheme == "dark")
    assert len(backgrounds) == 2


def test_the_bill_of_materials_fits_the_official_schema(world):
    shutil.copy(ROOT / "Cargo.lock", world.project)
    world.write("requirements.txt", "openai==1.0\nflask\n")
    world.write("CLAUDE.md", f"{ADDENDUM}- AI/ML models called at runtime: gpt-0\n")
    act(world, "touch a")
    bom, validator = world.sh("$HH bom"), JsonStrictValidator(SchemaVersion.V1_6)
    assert validator.validate_str(bom) is None and "a-model" in bom and "gpt-0" in bom
    assert validator.validate_str(bom.replace('"purl"', '"unknown"')) is not None

"""What the pages' script promises, and what axe finds."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_change_keeps_typing_and_focus(served, screen):
    gm, mara = screen(served.link() + "rules"), screen(served.link("Mara"), True)
    gm("#figures-fatigue summary").click()
    figure = gm("#figures-fatigue input").first
    figure.press_sequentially("0.")
    mara.open("Sword")
    mara("[name=dice]").press_sequentially("1")
    expect(mara(".odds .chance")).to_contain_text("75%")
    served.play("rules +long-track", 'set "Raider 1" level=4')
    expect(gm("#switch-long-track")).to_be_checked()
    expect(mara(".odds .chance")).to_contain_text("45%")
    gm.page.keyboard.type("1")
    mara.page.keyboard.type("7")
    expect(figure).to_have_value("0.1")
    expect(mara("[name=dice]")).to_have_value("17")
    gm.page.keyboard.press("Enter")
    expect(gm("#toast")).to_contain_text("in Fatigue to 0.1")


def test_bad_input_is_answered_beside_its_field_and_kept(served, screen):
    gm = screen(served.link())
    gm.open("Damage")
    gm.pick("Who", "Mara")
    gm.type("Amount", "lots")
    gm.press("Deal damage")
    expect(gm("[data-key=amount] .error")).to_have_text('Amount must be a number, not "lots".')
    expect(gm("[name=amount]")).to_have_value("lots")
    expect(gm("[name=amount]")).to_be_focused()


def test_the_keyboard_alone_runs_the_table(served, screen):
    gm = screen(served.link())
    keys = gm.page.keyboard
    keys.type("/awrd Mara 1\n")
    expect(gm(".command-bar .error")).to_contain_text("did you mean award?")
    expect(gm("#line")).to_have_value("awrd Mara 1")
    gm("#onward").focus()
    keys.press("Enter")
    expect(gm("#onward")).to_have_text("Next turn")
    keys.press("Enter")
    expect(gm("#order .acting")).to_be_visible()
    expect(gm("#onward")).to_be_focused()
    award = gm.page.get_by_role("button", name="Award XP")
    award.press("Enter")
    gm.dialog.wait_for()
    for key in ("Tab", "Tab", "Space", "Tab", "Tab", "Tab", "Tab", "2", "Enter"):
        keys.press(key)
    expect(award).to_be_focused()
    assert served.sheet("Mara")["xp"] == 5


def test_a_double_tap_and_a_lost_answer_each_act_once(served, screen):
    served.play("fight start")
    gm, before = screen(served.link()), served.latest
    gm("#onward").evaluate("button => [button.click(), button.click()]")
    expect(gm("#order .acting")).to_be_visible()

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    gm.page.route("**/do/award", lose_the_answer, times=1)
    gm.open("Award XP")
    gm.pick("Who", "Mara")
    gm.type("Amount", "1")
    gm.send("Award")
    assert (served.latest - before, served.sheet("Mara")["xp"]) == (2, 4)


def test_each_quick_press_of_next_turn_counts(served, screen):
    served.play("fight start")
    gm, before = screen(served.link()), served.latest
    with gm.late_answer("do/next"):
        for count in range(1, 5):
            gm("#onward").dispatch_event("click", {"detail": count})
            gm.page.wait_for_timeout(150)
    expect(gm(f"#log-{before + 4}")).to_be_visible()


def test_a_lost_answer_is_not_given_to_a_much_later_request(served, screen):
    ivo = screen(served.link("Ivo"), True)
    ivo.page.clock.install()

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    ivo.page.route("**/do/note", lose_the_answer, times=4)
    ivo.press("Character")
    ivo.open("Add a note")
    ivo.type("In words", "Again")
    ivo.press("Write it down")
    expect(ivo.dialog).to_contain_text("cannot be reached")
    ivo.page.clock.fast_forward("10:00")
    ivo.send("Write it down")
    assert served.sheet("Ivo")["notes"] == ["Again", "Again"]


def test_a_button_takes_its_next_job_before_the_last_is_answered(served, screen):
    gm = screen(served.link())
    with gm.late_answer("do/fight"):
        gm.press("Start a fight")
        gm.press("Next turn")
        expect(gm("#order .acting")).to_be_visible()


def test_a_late_answer_keeps_what_was_typed_since(served, screen):
    gm = screen(served.link())
    with gm.late_answer("line"):
        gm.page.keyboard.type("/award Mara 1\n")
        gm("#line").fill("award Iv")
    expect(gm("#answer")).to_contain_text("Mara")
    expect(gm("#line")).to_have_value("award Iv")


def test_a_refusal_is_shown_though_its_dialog_has_closed(served, screen):
    gm = screen(served.link())
    gm.open("Damage")
    gm.pick("Who", "Mara")
    gm.type("Amount", "lots")
    with gm.late_answer("do/damage"):
        gm.press("Deal damage")
        gm.page.keyboard.press("Escape")
        gm.dialog.wait_for(state="hidden")
    expect(gm("#toast")).to_contain_text("lots")


def test_late_odds_do_not_replace_newer_ones(served, screen):
    mara = screen(served.link("Mara"), True)
    with mara.late_answer("odds/attack") as until_played:
        mara.open("Sword")
        until_played()
        served.play('set "Raider 1" level=4')
        expect(mara(".odds .chance")).to_contain_text("45%")
    mara.page.wait_for_timeout(300)
    expect(mara(".odds .chance")).to_contain_text("45%")


def test_a_page_is_not_shown_before_its_buttons_work(served, screen):
    gm = screen(served.link() + "rules")

    def slowly(route):
        gm.page.wait_for_timeout(1500)
        route.continue_()

    gm.page.route("**/main.js", slowly)
    gm.page.get_by_role("link", name="Table").click()
    gm.open("Award XP")
    expect(gm.dialog.get_by_label("Amount")).to_be_visible()


def test_a_phone_that_slept_catches_up_and_a_revoked_one_is_told(served, screen):
    mara = screen(served.link("Mara"), True)
    asleep = """asleep => {
        Object.defineProperty(document, "hidden", {value: asleep, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    mara.page.evaluate(asleep, True)
    served.play("set Mara might=7")
    mara.page.wait_for_timeout(300)
    expect(mara(".pool.might")).to_contain_text("16/16")
    mara.page.evaluate(asleep, False)
    expect(mara(".pool.might")).to_contain_text("7/16")
    screen(served.link() + "players").press("Revoke and replace Mara's link")
    expect(mara("#connection")).to_contain_text("revoked")


def test_what_cannot_wait_is_on_screen_and_a_reload_keeps_the_tab(served, screen):
    served.play("npc Rat level=1 count=10", "fight start", *["next"] * 12)
    gm, mara = screen(served.link()), screen(served.link("Mara"), True)
    gm.page.set_viewport_size({"width": 1366, "height": 650})
    served.play("next", "call intrude Mara text=Oops")
    for selector in ("#onward", "#round", "#order .acting"):
        expect(gm(selector)).to_be_in_viewport(ratio=0.9)
    served.play('call defend Mara "Rat 1"')
    expect(mara.dialog).to_contain_text("Against Rat 1")
    mara.press("Close")
    expect(mara("#calls .prompt").first).to_contain_text("Defend yourself")
    mara.press("Gear")
    mara.page.reload()
    expect(mara("#gear")).to_be_visible()


def test_a_keypad_is_enough_for_several_dice_and_a_sign(served, screen):
    gm = screen(served.link(), True)
    gm.open("Dice")
    gm.type("Dice", "2d6")
    gm("[name=dice]").press_sequentially("3")
    gm.press("Add another die")
    gm.page.keyboard.type("4")
    gm.roll()
    expect(gm(".die")).to_have_text("7")
    gm.send("Done")
    gm(f"#pc-{served.id('Mara')} .might").tap()
    gm.type("XP", "2")
    gm.press("Change the sign", gm("[data-key=xp]"))
    gm.send("Set")
    assert served.sheet("Mara")["xp"] == 5


def test_markup_in_names_stays_text(served, screen):
    name = "<img src=x onerror=alert(1)>'&amp;"
    served.play(
        f'rename Mara "{name}"', f'give "{name}" "{name}" kind=weapon', f'rename "Raider 1" "{name} 1"'
    )
    gm, phone = screen(served.link()), screen(served.link(name), True)
    expect(gm("#party h3").first).to_have_text(name)
    phone.open(name)
    phone.roll(10)
    expect(phone.dialog).to_contain_text(f"{name} attacks {name} 1 with {name}")
    expect(gm("#log")).to_contain_text(f"{name} attacks")
    assert gm("img[src=x]").count() == phone("img[src=x]").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_and_nothing_is_wider_than_its_screen(served, screen, scheme):
    from axe_playwright_python.sync_playwright import Axe

    def check(one):
        violations = Axe().run(one.page).response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(found["id"], found["nodes"][0]["html"]) for found in serious] == [], one.page.url
        assert one.page.evaluate("document.documentElement.scrollWidth") <= one.device["viewport"]["width"]

    served.play(
        "fight start", "next", "set Mara might=2", 'damage "Raider 1" 20', "call intrude Mara text=Oops"
    )
    # Between them, the two runs see each of the GM's pages wide and narrow.
    gm = screen(served.link(), phone=scheme == "dark", color_scheme=scheme)
    check(gm)
    gm.open("Add a foe")
    check(gm)
    for page in ("players", "rules", "rules/editor", "lab?study=compare", "reference", "campaign"):
        gm.page.goto(served.link() + page)
        check(gm)
    mara = screen(served.link("Mara"), phone=scheme == "light", color_scheme=scheme)
    check(mara)
    mara.open("Bow")
    mara.page.get_by_text("Situations and skills").click()
    expect(mara(".odds .chance")).to_be_visible()
    check(mara)
    mara.roll(12)
    check(mara)


def test_an_open_builder_follows_another_screen_and_keeps_its_tick(served, screen):
    gm = screen(served.link())
    gm.open("Build a PC")
    gm.type("Name", "Zed")
    gm.press("Begin")
    tough = gm("[data-option=Tough] input")
    tough.check()
    served.play("set Mara might=3")
    expect(gm("#party")).to_contain_text("3")
    expect(tough).to_be_checked()
    served.play("choose Zed descriptor Tough")
    expect(gm("#prompt")).to_contain_text("type")
    gm("[data-option=Warrior] input").check()
    gm.press("Next")
    expect(gm("#prompt")).to_contain_text("focus")

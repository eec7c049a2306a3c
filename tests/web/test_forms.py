"""A form does what it shows, shows what a decision needs, and loses nothing."""

import pytest
from web.visitors import Form, Visitor, parsed, words

from houserule.content.records import Ability, Descriptor, Item
from houserule.table.importing import Arrival


@pytest.fixture
def gm(served):
    return Visitor(served)


@pytest.fixture
def mara(served):
    return Visitor(served, "Mara")


def opened_by(visitor, text, path="", within=""):
    """What the first button with these words opens."""
    buttons = visitor.read(path).select(f"{within} [data-open]")
    return next(one["data-open"] for one in buttons if text in f"{words(one)} {one.get('aria-label')}")


def shelve(served, entries):
    arrival = Arrival(characters=[], added={}, warnings=[], replacing=False)
    served.gm.table.run(arrival, "import", shelf=entries)


def test_the_form_of_an_undone_call_does_not_answer_the_next(served, mara):
    served.play("call task Mara stat=intellect difficulty=2")
    form = mara.form(opened_by(mara, "Answer"))
    served.play("undo", "call task Mara stat=might difficulty=5")
    assert "error" in form.send() and served.play("call")["calls"]


def test_a_price_that_has_changed_is_not_paid(served, mara):
    form = mara.form(opened_by(mara, "Buy for 54: machete"))
    assert "Total 108" in form.fill(quantity="2")
    served.play("vendor Gwen markup=40")
    assert form.send()["code"] == "stale" and served.sheet("Mara")["caps"] == 140
    assert "Total 126" in form.fill()
    assert "error" not in form.send() and served.sheet("Mara")["caps"] == 14


def test_a_result_that_is_undone_says_so_and_offers_no_reroll(served, mara):
    result = parsed(mara.form("form/task?name=Mara&stat=might").send(difficulty="4")["dialog"])
    assert result.select("#reroll")
    served.play("undo")
    after = mara.read(result.footer["data-refresh"])
    assert "taken this back" in words(after) and not after.select("#reroll")
    served.play("task Mara stat=speed difficulty=4")
    assert Form(mara, result.select_one("#reroll")).send()["code"] == "stale"


def test_a_recovery_that_was_rolled_on_another_screen_is_not_rolled_again(served, gm, mara):
    served.play("set Mara might=1")
    forms = [visitor.form("form/recover?name=Mara") for visitor in (gm, mara)]
    assert "Rest action" in forms[1].fill()
    assert [form.send().get("code") for form in forms] == [None, "stale"]


def test_an_open_attack_says_that_its_foe_has_fallen(served, mara):
    form = mara.form(opened_by(mara, "Sword"))
    served.play('damage "Raider 1" 20')
    assert "Raider 1 is down" in form.fill(foe="Raider 1")


def test_the_tactic_form_keeps_earlier_choices(served, gm):
    served.play("tactic Mara with=Bow effort=1")
    gm.form("form/tactic?name=Mara").send(reserve="3")
    kept = gm.form("form/tactic?name=Mara").keys
    assert (kept["with"], kept["effort"], kept["reserve"]) == ("Bow", "1", "3")


@pytest.mark.parametrize(("path", "dice"), [("recover?name=Ivo", "4"), ("use?name=Ivo&item=stimpak", "3.3")])
def test_healing_is_not_lost_and_is_shared_after_it_is_seen(served, path, dice):
    served.play("set Ivo might=6 speed=9 intellect=10")
    ivo = Visitor(served, "Ivo")
    result = parsed(ivo.form(f"form/{path}").send(dice=dice)["dialog"])
    assert [served.sheet("Ivo")[stat] for stat in ("might", "speed", "intellect")] == [8, 10, 13]
    Form(ivo, result.select_one("#shares")).send(**{"to:might": "0", "to:speed": "1", "to:intellect": "5"})
    assert [served.sheet("Ivo")[stat] for stat in ("might", "speed", "intellect")] == [6, 10, 15]


def test_healing_at_full_pools_is_warned_of_beforehand(served):
    assert "would heal nothing" in Visitor(served, "Ivo").form("form/use?name=Ivo&item=stimpak").fill()


def test_a_switch_that_costs_points_says_so_and_can_be_undone_on_its_page(served, gm):
    served.play("set Mara might=0")
    assert "costs Mara 3 Speed" in gm.post("rules/switch", {"id": "grit", "to": "on"})["warnings"][-1]
    gm.press(gm.read("rules").select_one("[data-do='do/undo']"))
    assert served.sheet("Mara")["speed"] == 12


def test_a_blast_reaches_the_foes_that_are_ticked_and_shows_a_pc_the_chance(served, gm, mara):
    gm.form(opened_by(gm, "Call for dodging a blast")).send(name="Mara,Raider 1", dc="3", damage="6")
    assert served.sheet("Raider 1")["health"] == 1
    assert "Chance 60%" in mara.form(opened_by(mara, "Answer")).fill()


def test_a_thrower_is_told_the_damage(served):
    wren = Visitor(served, "Wren")
    answer = wren.form(opened_by(wren, "Throw")).send(at="Raider boss")
    assert "Raider boss takes" in words(answer["dialog"])


def test_an_addiction_roll_shows_its_chance_and_can_be_rerolled(served, mara):
    served.play("rules +shwa", "give Mara Buffout")
    form = mara.form(opened_by(mara, "Use Buffout"))
    assert "Chance 75%" in form.fill()
    assert parsed(form.send(dice="1")["dialog"]).select("#reroll")
    assert "Its stat is Might" in words(mara.read().select_one(".conditions"))


def test_gear_is_told_in_the_games_words(served, mara):
    served.play(
        "rules +shwa", "give Mara jet", 'give Mara "10mm pistol"', 'give Mara "10mm round" quantity=7'
    )
    sheet = mara.read()
    assert "7 x 10mm round left" in words(sheet.select_one("#weapons"))
    jet = words(mara.read(opened_by(mara, "Jet", within="#gear")))
    assert "lasts 10m" in jet and "shwa" not in jet
    assert not sheet.select("[aria-label='Use Rope']")


def test_advancement_says_what_it_costs_and_from_which_xp(served, gm, mara):
    steps = mara.read("form/advance?name=Mara").select("[data-option]")
    assert all(step.has_attr("disabled") and "costs 4 XP" in words(step) for step in steps) and steps
    served.play("rules +split-xp")
    gm.form("form/award").send(name="Mara", amount="5", to="advancement_xp")
    assert "5 Advancement XP to spend" in words(mara.read().select_one("#advancement"))


def test_each_penalty_can_be_asked_about(served, mara):
    served.play("set Mara rads=31")
    why = words(mara.read(opened_by(mara, "Impaired")))
    assert "Because of Rads" in why and "Effort 1: own 2, Rads -1" in why


def test_a_tile_does_what_it_is_named_for(served, mara):
    served.play("learn Mara Bash")
    assert opened_by(Visitor(served, "Wren"), "Speed defense").startswith("form/defend")
    mara.form(opened_by(mara, "Bash")).send(on="Raider boss", dice="16")
    assert served.sheet("Raider boss")["health"] < 15


def test_the_dead_look_dead_and_a_latecomer_is_asked_for_initiative(served, gm):
    served.play("fight start", "initiative all", "set Ivo track=dead", "pc Late")
    assert "Dead" in words(gm.read().select_one(f"#order-{served.id('Ivo')}.down"))
    assert "Ivo" not in gm.form("form/call-task").options["name"]
    assert "Roll initiative" in words(Visitor(served, "Late").read().select_one("#calls"))


def test_a_name_with_a_comma_is_one_of_the_party(served, gm):
    served.play('pc "Cy, the Bold"')
    form = gm.form("form/award")
    form.send(name=",".join(form.options["name"]), amount="2")
    assert served.sheet("Cy, the Bold")["xp"] == 2


def test_the_gm_has_forms_for_a_group_intrusion_and_a_note(served, gm, mara):
    gm.form(opened_by(gm, "Group intrusion", "actions")).send(name="Mara,Ivo", text="A flood")
    gm.form(opened_by(gm, "Add a note")).send(name="Gwen is a spy")
    assert served.sheet("Mara")["xp"] == 4 and "spy" in words(gm.read()) and "spy" not in words(mara.read())


def test_the_log_and_the_reference_can_be_read_to_their_ends(served, gm):
    served.play(*["award Mara 1"] * 10)
    assert "Mara joins" in words(gm.read(opened_by(gm, "Earlier entries")))
    first, second = (gm.read(f"reference?skip={skip}").select(".tiles b") for skip in (0, 60))
    assert second and {*map(words, first)}.isdisjoint(map(words, second))


def test_the_printed_sheet_has_the_recovery_roll(mara):
    assert "Recovery roll d6+2" in words(mara.read("export/sheet?name=Mara"))


def test_the_handout_leaves_out_what_a_changed_figure_contradicts(served, mara):
    assert "down to a quarter" in words(mara.read("export/handout")).partition("Fatigue")[2]
    served.play("rules fatigue.starts_at=0.3")
    fatigue = words(mara.read("export/handout")).partition("Fatigue")[2].partition("At this table")
    assert "down to a quarter" not in fatigue[0] and "starts at: 0.3" in fatigue[2]


@pytest.mark.parametrize(("genre", "gear"), [("any", "Shared"), ("fantasy", "Rune"), ("modern", "Shared")])
def test_a_rolled_pcs_gear_fits_the_genre(served, genre, gear):
    tags = {"Rune": ("fantasy",), "Implant": ("science fiction",), "Shared": ("modern", "science fiction")}
    shelf = [
        Item(name=f"{name} {n}", text="Price: expensive", tags=tags[name]) for name in tags for n in range(60)
    ]
    shelve(served, shelf)
    served.play(
        f"rules cypher-core.genre={genre}", *(f"build P{n} type=Explorer random=true" for n in range(4))
    )
    assert {name.split()[0] for n in range(4) for name in served.sheet(f"P{n}")["items"]} & {*tags} == {gear}


class TestBuilder:
    @pytest.fixture
    def step(self, gm):
        def step(answer):
            return Form(gm, parsed(answer["dialog"]).form)

        return step

    @pytest.fixture
    def first(self, gm, step):
        return step(gm.post("builder/start", {"name": "Tam"}))

    def test_a_choice_goes_by_name_whatever_is_imported_meanwhile(self, served, first):
        shelve(served, [Descriptor(name="Abashed")])
        first.send(picked="Tough")
        assert served.sheet("Tam")["descriptor"] == "Tough"

    def test_rolling_the_rest_keeps_what_is_ticked(self, served, first):
        first.send(picked=first.options["picked"][-1], how="roll-all")
        assert served.sheet("Tam")["descriptor"] == first.options["picked"][-1]

    def test_it_says_what_a_choice_gives_and_can_go_back(self, served, gm, first, step):
        assert "Armor" in words(first.element.select_one("[data-option=Tough]"))
        second = step(first.send(picked="Tough"))
        assert "Has choices still to make" in words(gm.read())
        assert step(second.send(how="back")).options == first.options
        assert not served.sheet("Tam")["descriptor"]

    def test_an_answer_that_is_sent_twice_settles_one_question(self, served, first):
        first.send(how="roll")
        assert "settled already" in first.send(how="roll")["dialog"] and not served.sheet("Tam")["type"]


def test_namesakes_are_given_as_what_the_reference_showed(served, gm, shared_data):
    served.gm.table.play(f'import "{shared_data / "CSRD.json"}"')
    for name, kind in (("Force Field", "cypher"), ("Bounding Boots", "artifact"), ("Tinderbox", "gear")):
        entry = f"entry?name={name}&in={'item' if kind == 'gear' else kind}s"
        gm.form(opened_by(gm, "Give it to someone", entry)).send(name="Ivo")
        assert served.sheet("Ivo")["items"][name]["kind"] == kind


class TestPowers:
    def test_a_foes_power_is_a_button_and_its_defense_reaches_the_right_phone(self, served, gm, mara):
        served.play('power "Raider boss" rider stat=might damage=4 called=venom')
        gm.form(opened_by(gm, "Attack with Raider boss")).send(on="Mara")
        assert not Visitor(served, "Ivo").read().select("[data-pop]")
        bite = mara.form(mara.read().select_one("[data-pop]")["data-open"])
        assert "Chance 30%" in bite.fill()
        bite.send(dice="2")
        venom = mara.form(mara.read().select_one("[data-pop]")["data-open"])
        assert "venom" in words(venom.element.header) and "Chance" in venom.fill()

    def test_a_player_runs_their_own_follower_and_nobody_elses(self, served, mara):
        served.play("npc Dog level=6 side=ally owner=Mara")
        form = mara.form(opened_by(mara, "Attack with Dog"))
        assert "Chance" in form.fill(on="Raider boss")
        assert "error" in Visitor(served, "Ivo").post("do/act", form.keys)
        form.send(dice="16")
        assert served.sheet("Raider boss")["health"] < 15

    def test_a_cypher_is_one_tap_that_asks_for_its_target(self, served):
        ivo = Visitor(served, "Ivo")
        form = ivo.form(opened_by(ivo, "Thunder Egg", within="#devices"))
        assert "Acts" in words(form.element) and "Raider 1" in form.options["on"]

    def test_an_ability_asks_for_the_words_that_it_needs_and_can_reach_the_dead(self, served, mara):
        names = {"Flex Lore": "flex-lore", "Restore Life": "restore-life"}
        shelve(served, [Ability(name=name, mechanics=f"ability/{id}") for name, id in names.items()])
        served.play(*(f'learn Mara "{name}"' for name in names), "set Ivo track=dead")
        form = mara.form(opened_by(mara, "Flex Lore"))
        assert "choices" in form.typed and "error" not in form.send(choices="heraldry")
        assert mara.form(opened_by(mara, "Restore Life")).options["on"][-1] == "Ivo"

    def test_the_gm_makes_a_creature_with_a_power_and_fields_it(self, served, gm):
        page = gm.form(opened_by(gm, "Make a creature", "reference")).send(name="Bog troll", level="5")[
            "open"
        ]
        kinds = opened_by(gm, "Add a power", page)
        gm.form(opened_by(gm, "Regenerate", kinds)).send(amount="2")
        gm.form(opened_by(gm, "Add it to the encounter", page)).send()
        assert "regenerate" in words(gm.read().select_one(f"#order-{served.id('Bog troll')}")).lower()

    def test_a_power_that_a_stat_block_suggests_waits_to_be_accepted(self, served, gm):
        block = "FEN TROLL 5 (15)\nCombat: It regains 2 health a round."
        served.api("POST", "import", content=block.encode())
        page = gm.read(opened_by(gm, "roll", "reference", "#offering"))
        assert "None yet" in words(page.select_one("#its-powers"))
        page = gm.read(gm.press(page.select_one("#offered .primary"))["open"])
        assert "2 health" in words(page.select_one("#its-powers")) and not page.select("#offered")


def test_a_vendors_terms_are_shown_and_only_what_was_typed_is_changed(served, gm):
    served.play("vendor Gus markup=20 markdown=40 buys=gun markdowns=gun:10")
    one, other = (gm.form("form/vendor?name=Gus") for _ in range(2))
    shown = {field["name"]: field["placeholder"] for field in one.element.select("input[placeholder]")}
    assert (shown["markup"], shown["buys"], shown["markdowns"]) == ("20", "gun", "gun:10")
    assert "markup 60%, markdown 40% (10% for gun), buys only gun." in one.send(markup="60")["lines"][0]
    said = other.send(markdown="45", buys="anything", markdowns="gun:none")["lines"]
    assert said == ["Gus was trading already, and has new terms: markup 60%, markdown 45%."]


def test_an_item_that_is_altered_says_what_it_loses(gm):
    form = gm.form("form/alter?name=Mara&item=Sword")
    assert form.element.select_one("[name=tags]")["placeholder"] == "bladed"
    assert form.send(tags="silver")["lines"] == ["Mara's Sword is altered, and loses the tag bladed."]


def test_a_change_of_rules_is_told_in_words(gm):
    said = gm.post("rules/figures", {"explosives.radius": "20"})["lines"]
    assert said == ['The GM changes the rules, setting "radius" in Explosives to 20.']
    assert gm.post("rules/figures", {"explosives.radius": "-5"})["error"].startswith(
        "Explosives: radius must"
    )

from building.scripts import check

STEPS = """
    > advance Mara pools might=4
    > advance Mara edge might
    > advance Mara effort
    > advance Mara skill riding
"""


def test_a_new_tier_brings_the_focus_the_picks_and_one_exchange():
    check(f"""
        > build Mara type=Warrior focus="Masters Defense" abilities="Bash,Swipe,Overwatch,Physical Skills"
        > choose Mara physical-skills climbing, running
        > award Mara 16
        {STEPS}
        Mara:tier=2 Mara:abilities+=Sturdy to_choose+=abilities to_choose+=exchange
        > choose Mara abilities Reload, Quick Throw
        > choose Mara abilities Hemorrhage
        refused=abilities
        > choose Mara exchange Reload
        refused=Reload
        > choose Mara exchange Physical Skills
        Mara:skills-=climbing
        > choose Mara abilities Hemorrhage
        refused=tier
        > choose Mara abilities Control the Field
        to_choose-=abilities to_choose-=exchange
    """)


def test_a_pick_that_the_focus_later_grants_is_given_back():
    check(f"""
        > build Mara type=Warrior focus="Masters Defense" abilities="Bash,Swipe,Overwatch,Practiced in Armor"
        > award Mara 16
        {STEPS}
        > choose Mara abilities Reload, Hemorrhage, Quick Throw
        to_choose-=abilities
    """)


def test_a_pc_who_was_typed_in_also_picks_at_a_new_tier():
    check(f"""
        > pc Mara type=adept xp=16
        {STEPS}
        > choose Mara abilities Hover
        to_choose-=abilities
    """)


def test_one_other_step_can_replace_one_in_each_tier():
    check("""
        > build Mara type=Warrior focus="Performs Feats of Strength" tier=3
        > award Mara 20
        > advance Mara focus
        refused=chosen
        > choose Mara focus-ability Throw
        > advance Mara ability Ward
        refused=Warrior Mara:xp=20
        > advance Mara ability Capable Warrior
        refused=4
        > advance Mara focus
        Mara:abilities+="Iron Fist" Mara:xp=16
        > advance Mara recovery
        refused=again
        > undo
        > advance Mara ability Lunge
        Mara:abilities+=Lunge
        > undo
        > advance Mara recovery
        > damage Mara 9
        > recover Mara dice=1
        amount=6
        > undo
        > undo
        > undo
        > give Mara Chainmail
        > advance Mara armor
        Mara:armor_surcharge=1
        > advance Mara pools speed=4
        > advance Mara effort
        > advance Mara edge speed
        Mara:tier=4
    """)


def test_a_rules_meter_pays_for_later_abilities():
    check(f"""
        > rules +focus-tiers
        > pc Mara type=Warrior xp=12
        > learn Mara Bash
        refused=picks
        {STEPS.replace("might=4", "might=6")}
        Mara:picks=3
        > learn Mara Ward
        refused=Warrior
        > learn Mara "Skill With Defense" choices="might defense"
        > choose Mara abilities Bash, Reload
        Mara:picks=0 to_choose-=abilities
        > learn Mara Ward free=true
        Mara:armor=1
    """)


def test_a_higher_tier_is_built_with_the_steps_of_the_rules_in_force(game):
    game.play("rules +shwa")
    assert game.play("build Mara tier=3 random=true").result["to_choose"] == []
    sheet = game.play("show Mara").result
    assert (sheet["type"], sheet["effort"], sheet["picks"], sum(sheet["perks"].values())) == ("", 3, 0, 2)


def test_the_builder_keeps_to_curated_options_and_listed_skills(game):
    game.play("rules +curated-options +subtle-cyphers +skill-list")
    game.play(
        "rules curated-options.allow=Strong,Explorer skill-list.skills=sailing,jumping,law,rope,cooking"
    )
    for name in ("A", "B", "C", "D", "E"):
        game.play(f"build {name} random=true")
        sheet = game.play(f"show {name}").result
        assert (sheet["descriptor"], sheet["type"]) == ("Strong", "Explorer")
        assert {"jumping"} <= set(sheet["skills"]) <= {"sailing", "jumping", "law", "rope", "cooking"}
        assert {item["form"] for item in sheet["items"].values() if item["kind"] == "cypher"} == {"subtle"}


def test_a_ban_is_refused_by_name():
    check("""
        > rules +curated-options curated-options.ban=Adept
        > build Mara type=adept
        refused=curated-options
        > build Mara type=Warrior
    """)

// The library as a C programmer meets it, mistakes included. It is run under valgrind.
#include <math.h>
#include <string.h>

#include "support.h"

#define REFUSED(call, status, words) CHECK((call) == CifStatus_##status && strstr(cif_error(cif), words))
#define SAME(a, b) CHECK(strcmp(a, b) == 0)

static CifRules rules;
static CifWorld world;
static CifPlace inn;
static CifCharacter ann, bo;

static void add_file(const char *folder, const char *path, const char *text) {
    OK(cif_add_source(cif, folder, path, (const uint8_t *)text, strlen(text)));
}

static void add_inn(void) {
    add_file("inn", "pack.toml", "[pack]\nname = \"inn\"\n");
    size_t size;
    uint8_t *source = read_file("engine/bindings/conformance/inn/inn.cif", &size);
    OK(cif_add_source(cif, "inn", "rules\\inn.cif", source, size));
    free(source);
    add_file("inn", "icon.png", "\x89PNG");
}

static void add_mod(const char *text) {
    add_file("mods/feud", "pack.toml", "[pack]\nname = \"feud\"\n[dependencies]\ninn = \"*\"\n");
    add_file("mods/feud", "feud.cif", text);
}

static CifEvent run_until(CifWhat_Tag tag) {
    CifEvent event;
    for (int tick = 0; tick < 2000; tick++) {
        while (cif_next_event(cif, world, &event) == CifStatus_Ok)
            if (event.what.tag == tag) return event;
        OK(cif_advance_quietly(cif, world, 0.1));
    }
    CHECK(!"the event never came");
}

static void null_pointers_are_refused(void) {
    CHECK(cif_advance(NULL, world, 1) == CifStatus_Null);
    SAME(cif_error(NULL), "`cif` is null");
    REFUSED(cif_find(cif, world, NULL, &ann), Null, "`key`");
    REFUSED(cif_spawn(cif, world, NULL, &ann), Null, "`newcomer`");
    REFUSED(cif_add_pack(cif, NULL, 9), Null, "`bytes`");
    REFUSED(cif_set(cif, world, "motto", (CifOf){.character = ann}, cif_text(NULL)), Null, "`text`");
    REFUSED(cif_rules_share(cif, NULL, rules, &rules), Null, "`owner`");
    REFUSED(cif_spawn(cif, world, &(CifNewcomer){.key = "cy", .name = "Cy"}, NULL), Null, "`result`");
    OK(cif_find(cif, world, "cy", &ann));
    CHECK(ann == 0);
    cif_close(NULL);
}

static void stale_handles_are_refused(void) {
    CifWorld next;
    CifNamed who;
    CifCharacter heir;
    OK(cif_kill(cif, world, bo));
    OK(cif_spawn(cif, world, &(CifNewcomer){.key = "bo", .name = "Bo II"}, &heir));
    REFUSED(cif_who(cif, world, bo, &who), Stale, "no such character");
    REFUSED(cif_proceed(cif, world, 99), Stale, "no such exchange");
    REFUSED(cif_advance(cif, rules, 1), Stale, "names no world");
    OK(cif_world_free(cif, world));
    OK(cif_world_new(cif, rules, 1, &next));
    REFUSED(cif_advance(cif, world, 1), Stale, "names no world");
    REFUSED(cif_world_free(cif, world), Stale, "names no world");
    OK(cif_rules_free(cif, rules));
    REFUSED(cif_world_new(cif, rules, 1, &world), Stale, "names no rules");
    OK(cif_advance(cif, next, 1));
}

static void bad_arguments_are_named(void) {
    CifValue value;
    REFUSED(cif_advance(cif, world, -1), BadArgument, "-1.0 seconds");
    REFUSED(cif_advance(cif, world, NAN), BadArgument, "NaN");
    REFUSED(cif_advance(cif, world, 1e15), Limit, "clock");
    REFUSED(cif_find(cif, world, "B\xf3", &bo), BadArgument, "UTF-8");
    REFUSED(cif_set(cif, world, "festival", (CifOf){0}, (CifValue){.kind = 77}), BadArgument, "77");
    REFUSED(cif_get(cif, world, "coins", (CifOf){ann, 0, inn}, &value), BadArgument, "both");
    REFUSED(cif_get(cif, world, "gold", (CifOf){.character = ann}, &value), UnknownName, "`gold`");
    REFUSED(cif_set_language(cif, world, "not a tongue"), BadArgument, "language");
    REFUSED(cif_choose(cif, world, 0), Refused, "choice");
    REFUSED(cif_add_shipped(cif, "banerlord"), UnknownName, "`bannerlord`");
    REFUSED(cif_add_pack(cif, (const uint8_t *)"junk", 4), BadData, "not a cif pack");
}

static void faulty_source_is_reported_at_its_place(void) {
    add_inn(), add_mod("\ninfluence spite = -frendly(me, you)");
    REFUSED(cif_link(cif, &rules), BadContent, "mods/feud/feud.cif:2:");
    add_inn();
    OK(cif_link(cif, &rules));
}

static void facts_and_beliefs_come_back_as_set(void) {
    CifValue value;
    CifOf pair = {.character = ann, .toward = bo};
    OK(cif_set(cif, world, "festival", (CifOf){0}, cif_bool(true)));
    OK(cif_get(cif, world, "festival", (CifOf){0}, &value));
    CHECK(value.kind == CifType_Bool && value.number == 1);
    OK(cif_set(cif, world, "friendly", pair, cif_number(3)));
    OK(cif_set_belief(cif, world, bo, "friendly", pair, cif_number(-0.25)));
    OK(cif_belief(cif, world, bo, "friendly", pair, &value));
    CHECK(value.number == -0.25);
    OK(cif_evaluate(cif, world, "goodwill", ann, bo, &value));
    CHECK(value.number == 1.5);
}

static void a_loan_outlasts_other_calls_and_can_be_passed_back(void) {
    CifNamedList cast;
    CifValue motto;
    OK(cif_cast(cif, world, inn, &cast));
    for (size_t i = 0; i < cast.count; i++) {
        CifOf of = {.character = cast.items[i].id};
        OK(cif_set(cif, world, "motto", of, cif_text("motto")));
        OK(cif_get(cif, world, "motto", of, &motto));
        OK(cif_get(cif, world, motto.text, of, &motto));
        SAME(motto.text, "motto");
    }
    SAME(cast.items[1].name, "Bó");
}

static void a_reported_event_asks_for_effects_and_emits(void) {
    OK(cif_report(cif, world, "feast", (CifValue[]){cif_text("ann"), cif_place(inn)}, 2));
    CifChange change = run_until(CifWhat_Effect).what.effect.change;
    CHECK(change.fact_kind == CifFactKind_GameFact && change.from.number == 20 && change.to.number == 15);
    CifField host = run_until(CifWhat_Emitted).what.emitted.arguments.items[0];
    SAME(host.name, "host");
    CHECK(host.value.named.id == ann);
}

static void a_held_exchange_waits_and_is_explained(void) {
    CifExchange exchange;
    CifEvent event;
    CifAccount why;
    OK(cif_keep_explanations(cif, world, 1));
    OK(cif_set_pacing(cif, world, true, false));
    OK(cif_start_exchange(cif, world, &(CifProposal){.initiator = ann, .receiver = bo, .interaction = "greet"}, &exchange));
    run_until(CifWhat_Approach);
    OK(cif_advance(cif, world, 10));
    CHECK(cif_next_event(cif, world, &event) == CifStatus_None);
    OK(cif_proceed(cif, world, exchange));
    SAME(run_until(CifWhat_Line).what.line.text, "Well met, Bó.");
    CHECK(run_until(CifWhat_Exchange).what.exchange.outcome == CifOutcome_Neutral);
    OK(cif_explain_exchange(cif, world, exchange, &why));
    CHECK(strstr(why.text, "greet") && why.json[0] == '{');
    CHECK(cif_explain_exchange(cif, world, exchange + 1, &why) == CifStatus_None);
}

static void a_save_outlives_its_mod(void) {
    CifRules modded;
    CifAccount report;
    CifBytes save;
    CifLoaded loaded;
    add_inn(), add_mod("fact grudges: number");
    OK(cif_link(cif, &modded));
    OK(cif_reload(cif, world, modded, &report));
    OK(cif_set(cif, world, "grudges", (CifOf){.character = ann}, cif_number(2)));
    OK(cif_save(cif, world, &save));
    REFUSED(cif_load(cif, rules, save.items, save.count - 1, &loaded), BadData, "cut short");
    OK(cif_load(cif, rules, save.items, save.count, &loaded));
    CHECK(loaded.world != world && strstr(loaded.report.text, "feud::grudges"));
}

static void shared_rules_outlive_their_owner(void) {
    Cif *owner = cif;
    OK(cif_rules_share(cif, cif, rules, &rules));
    cif = cif_open();
    OK(cif_rules_share(cif, owner, rules, &rules));
    cif_close(&owner);
    OK(cif_world_new(cif, rules, 1, &world));
    OK(cif_add_scene(cif, world, "inn", &inn));
}

int main(void) {
    void (*const tests[])(void) = {
        null_pointers_are_refused,
        stale_handles_are_refused,
        bad_arguments_are_named,
        faulty_source_is_reported_at_its_place,
        facts_and_beliefs_come_back_as_set,
        a_loan_outlasts_other_calls_and_can_be_passed_back,
        a_reported_event_asks_for_effects_and_emits,
        a_held_exchange_waits_and_is_explained,
        a_save_outlives_its_mod,
        shared_rules_outlive_their_owner,
    };
    for (size_t i = 0; i < COUNT(tests); i++) {
        cif = cif_open();
        add_inn();
        OK(cif_link(cif, &rules));
        OK(cif_world_new(cif, rules, 1, &world));
        OK(cif_add_scene(cif, world, NULL, &inn));
        OK(cif_find(cif, world, "ann", &ann));
        OK(cif_find(cif, world, "bo", &bo));
        tests[i]();
        cif_close(&cif);
        cif_close(&cif);
        CHECK(cif_advance(cif, world, 1) == CifStatus_Null);
    }
    printf("%zu tests passed\n", COUNT(tests));
}

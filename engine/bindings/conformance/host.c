// The script of README.md, through the C library.
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "../c/tests/support.h"

static CifWorld world;

static const char *const KINDS[] = {"approach", "line",   "prompt",  "exchange", "broken_off", "emotion",
                                    "rumor",    "effect", "emitted", "moved",    "overrun",    "dropped"};
static const char *const TONES[] = {"rude", "normal", "cordial"};
static const char *const OUTCOMES[] = {"-", "positive", "neutral", "negative"};
static const char *const REASONS[] = {"left", "interrupted", "requirements", "waited", "dormant", "content"};
static const char *const STEPS[] = {"started", "carried", "believed", "doubted", "repeated", "exposed"};
static const char *const CAUSES[] = {"self", "other", "chance"};
static const char *const LEVELS[] = {"very_low", "low", "medium", "high", "very_high"};

static void text(const char *field) { printf("\t%s", field ? field : "-"); }
static void integer(int64_t field) { printf("\t%" PRId64, field); }
static void number(double field) { integer(llround(field * 10000)); }
static void flag(bool field) { text(field ? "true" : "false"); }

static void value(CifValue field) {
    if (field.kind == CifType_Bool) flag(field.number != 0);
    else if (field.kind == CifType_Number) number(field.number);
    else text(field.kind == CifType_Text ? field.text : field.named.key);
}

static void parties(CifParties of) {
    integer(of.exchange), text(of.initiator.key), text(of.receiver.key);
    text(of.interaction), text(of.intent), text(of.about.key);
}

static void change(CifChange of) {
    text(of.fact);
    for (size_t i = 0; i < of.subjects.count; i++) value(of.subjects.items[i]);
    value(of.from), value(of.to);
}

static void print_fields(CifWhat it) {
    switch (it.tag) {
    case CifWhat_Approach: parties(it.approach.parties); break;
    case CifWhat_Line:
        integer(it.line.exchange), text(it.line.speaker.key), text(it.line.listener.key);
        text(TONES[it.line.tone]), printf("\t%016" PRIx64, it.line.key), text(it.line.text);
        break;
    case CifWhat_Prompt: integer(it.prompt.exchange); break;
    case CifWhat_Exchange:
        parties(it.exchange.parties), text(OUTCOMES[it.exchange.outcome]);
        for (size_t i = 0; i < it.exchange.changes.count; i++) change(it.exchange.changes.items[i]);
        break;
    case CifWhat_BrokenOff: parties(it.broken_off.parties), text(REASONS[it.broken_off.reason]); break;
    case CifWhat_Emotion:
        text(it.emotion.character.key), text(it.emotion.emotion), number(it.emotion.intensity);
        integer(it.emotion.lasts_ms), text(it.emotion.culprit.key), text(it.emotion.source);
        text(it.emotion.goal), text(CAUSES[it.emotion.appraisal.cause]);
        text(LEVELS[it.emotion.appraisal.adjustment + 2]);
        break;
    case CifWhat_Rumor:
        text(STEPS[it.rumor.step]), integer(it.rumor.rumor.id), text(it.rumor.rumor.topic);
        number(it.rumor.rumor.interest), flag(it.rumor.rumor.is_lie);
        text(it.rumor.teller.key), text(it.rumor.hearer.key), text(it.rumor.rumor.text);
        break;
    case CifWhat_Effect: change(it.effect.change); break;
    case CifWhat_Emitted:
        text(it.emitted.event);
        for (size_t i = 0; i < it.emitted.arguments.count; i++)
            text(it.emitted.arguments.items[i].name), value(it.emitted.arguments.items[i].value);
        break;
    case CifWhat_Moved: text(it.moved.character.key), text(it.moved.from.key); break;
    case CifWhat_Overrun: text(it.overrun.limit); break;
    case CifWhat_Dropped: integer(it.dropped.count); break;
    }
}

static void answer(CifWhat it) {
    CifPrompt prompt;
    if (it.tag == CifWhat_Approach) cif_proceed(cif, world, it.approach.parties.exchange);
    if (it.tag == CifWhat_Line) cif_proceed(cif, world, it.line.exchange);
    if (it.tag == CifWhat_Prompt && cif_prompt(cif, world, &prompt) == CifStatus_Ok) {
        printf("choices");
        for (size_t i = 0; i < prompt.choices.count; i++) text(prompt.choices.items[i].text);
        puts("");
        OK(cif_choose(cif, world, prompt.choices.count - 1));
    }
    if (it.tag == CifWhat_Effect) {
        CifChange asked = it.effect.change;
        if (asked.subjects.count != 1 || asked.subjects.items[0].kind != CifType_Character) return;
        OK(cif_set(cif, world, asked.fact, (CifOf){.character = asked.subjects.items[0].named.id}, asked.to));
    }
}

static void run(int frames) {
    while (frames--) {
        OK(cif_advance(cif, world, 0.25));
        for (CifEvent event; cif_next_event(cif, world, &event) == CifStatus_Ok;) {
            printf("%" PRId64, event.time_ms), text(KINDS[event.what.tag]), text(event.place.key);
            print_fields(event.what), puts("");
            answer(event.what);
        }
    }
}

static CifCharacter find(const char *key) {
    CifCharacter id;
    OK(cif_find(cif, world, key, &id));
    return id;
}

static void opening(CifRules rules) {
    CifPlace tavern, village;
    CifCharacter hero, raider;
    OK(cif_world_new(cif, rules, 7, &world));
    OK(cif_add_scene(cif, world, "tavern", &tavern));
    CifField rich[] = {{"culture", cif_text("sturgia")}, {"gold", cif_number(120)}};
    CifField brave[] = {{"culture", cif_text("sturgia")}, {"valor", cif_number(1.5)}};
    OK(cif_spawn(cif, world, &(CifNewcomer){"hero", "Ætta 勇", tavern, true, rich, COUNT(rich)}, &hero));
    OK(cif_spawn(cif, world, &(CifNewcomer){"raider", "Ragna", tavern, false, brave, COUNT(brave)}, &raider));
    OK(cif_add_place(cif, world, "village", "Odrysa", &village));
    OK(cif_connect(cif, world, tavern, village));
    OK(cif_set(cif, world, "friendly", (CifOf){.character = find("irene"), .toward = raider}, cif_number(-2.5)));
    run(240);

    CifOfferList offers;
    CifExchange exchange;
    OK(cif_report(cif, world, "raid", (CifValue[]){cif_character(raider), cif_place(village)}, 2));
    OK(cif_offers(cif, world, hero, find("irene"), &offers));
    CHECK(offers.count > 0);
    OK(cif_start_exchange(cif, world, &offers.items[0].proposal, &exchange));
    run(1201);
}

static void sequel(void) {
    puts("sequel");
    OK(cif_set_pacing(cif, world, false, false));
    run(240);

    CifPlace village;
    OK(cif_advance_calendar(cif, world, 24 * 60 * 60));
    OK(cif_find_place(cif, world, "village", &village));
    OK(cif_move_to(cif, world, find("raider"), village));
    OK(cif_kill(cif, world, find("pell")));
    OK(cif_set_pacing(cif, world, true, true));
    run(1200);

    double goodwill;
    CifValue gold;
    OK(cif_influence(cif, world, "goodwill", find("irene"), find("raider"), &goodwill));
    OK(cif_get(cif, world, "gold", (CifOf){.character = find("hero")}, &gold));
    printf("end"), number(goodwill), value(gold), puts("");
}

static void time_tavern(CifRules rules, int frame_ms) {
    double best = INFINITY;
    long events = 0;
    for (int round = 0; round < 9; round++) {
        CifPlace tavern;
        OK(cif_world_new(cif, rules, 7, &world));
        OK(cif_add_scene(cif, world, "tavern", &tavern));
        clock_t start = clock();
        for (int passed = 0; passed < 3600000; passed += frame_ms) {
            OK(cif_advance(cif, world, frame_ms / 1000.0));
            for (CifEvent event; cif_next_event(cif, world, &event) == CifStatus_Ok;) events++;
        }
        best = fmin(best, (clock() - start) * 1000.0 / CLOCKS_PER_SEC);
        OK(cif_world_free(cif, world));
    }
    printf("%ld\t%.1f\n", events, best);
}

static void play(CifRules rules, const char *path) {
    CifBytes save;
    opening(rules);
    OK(cif_save(cif, world, &save));
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(save.items, 1, save.count, file) == save.count && fclose(file) == 0);
    sequel();
}

static void resume(CifRules rules, const char *path) {
    size_t size;
    uint8_t *save = read_file(path, &size);
    CifLoaded loaded;
    OK(cif_load(cif, rules, save, size, &loaded));
    free(save);
    world = loaded.world;
    sequel();
}

int main(int count, char **arguments) {
    cif = cif_open();
    CHECK(count == 3);
    CifRules rules = link_bannerlord();
    if (strcmp(arguments[1], "play") == 0) play(rules, arguments[2]);
    else if (strcmp(arguments[1], "resume") == 0) resume(rules, arguments[2]);
    else time_tavern(rules, atoi(arguments[2]));
    cif_close(&cif);
}

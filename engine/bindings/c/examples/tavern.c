// Plays an evening in the tavern from compiled packs, so the library needs no compiler:
//
//     cif build bannerlord -o bannerlord.cifpack
//     tavern bannerlord.cifpack [MOD.cifpack ...]
#include <stdio.h>
#include <stdlib.h>

#include "cif.h"

static void check(Cif *cif, CifStatus status) {
    if (status == CifStatus_Ok) return;
    fprintf(stderr, "%s\n", cif_error(cif));
    exit(1);
}

static void add_pack(Cif *cif, const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bytes = size >= 0 ? malloc(size) : NULL;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, size, file) != (size_t)size) {
        perror(path);
        exit(1);
    }
    check(cif, cif_add_pack(cif, bytes, size));
    free(bytes);
    fclose(file);
}

static void show(const CifWhat *what) {
    if (what->tag == CifWhat_Line) printf("%s: %s\n", what->line.speaker.name, what->line.text);
    if (what->tag == CifWhat_Emotion) printf("  (%s feels %s)\n", what->emotion.character.name, what->emotion.emotion);
}

static void play(Cif *cif, CifWorld world, int seconds) {
    for (int frame = 0; frame < seconds * 60; frame++) {
        check(cif, cif_advance(cif, world, 1.0 / 60));
        for (CifEvent event; cif_next_event(cif, world, &event) == CifStatus_Ok;) show(&event.what);
    }
}

int main(int count, char **paths) {
    Cif *cif = cif_open();
    CifRules rules;
    CifWorld world;
    CifPlace tavern;
    for (int i = 1; i < count; i++) add_pack(cif, paths[i]);
    check(cif, cif_link(cif, &rules));
    check(cif, cif_world_new(cif, rules, 7, &world));
    check(cif, cif_add_scene(cif, world, "tavern", &tavern));
    check(cif, cif_grant_effects(cif, world, true));
    play(cif, world, 30);

    CifField culture = {"culture", cif_text("sturgia")};
    CifNewcomer ragna = {.key = "ragna", .name = "Ragna", .place = tavern, .facts = &culture, .fact_count = 1};
    CifCharacter raider;
    check(cif, cif_spawn(cif, world, &ragna, &raider));
    check(cif, cif_report(cif, world, "raid", (CifValue[]){cif_character(raider), cif_place(tavern)}, 2));

    CifBytes save;
    CifLoaded loaded;
    check(cif, cif_save(cif, world, &save));
    check(cif, cif_load(cif, rules, save.items, save.count, &loaded));
    play(cif, loaded.world, 30);

    cif_close(&cif);
}

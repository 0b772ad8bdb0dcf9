using System;
using Cif;
using Cif.Sample;

using var rules = new LoadOrder().AddShipped("bannerlord").Link();
var campaign = new Campaign();

using (var life = new SocialLife(rules, campaign))
{
    SpendAnEvening(life);
    Console.WriteLine("== Svana raids Larnac");
    life.OnVillageRaided(campaign.Heroes[1], "village_1");
    life.OnSave();
}

Console.WriteLine($"== The game is saved, with {campaign.SocialSave!.Length} characters from cif, and loaded");
using (var life = new SocialLife(rules, campaign))
{
    life.OnDayPassed();
    SpendAnEvening(life);
}

static void SpendAnEvening(SocialLife life)
{
    Console.WriteLine("== An evening in Pravend");
    life.OnTavernEntered("town_1");
    for (int frame = 0; frame < 90 * 60; frame++) life.OnFrame(1f / 60);
}

using System;

namespace Cif.Sample
{
    /// <summary>All that a mod needs between the campaign and cif.</summary>
    internal sealed class SocialLife : IDisposable
    {
        private readonly Campaign campaign;
        private readonly World world;

        public SocialLife(Rules rules, Campaign campaign)
        {
            this.campaign = campaign;
            if (campaign.SocialSave is null)
            {
                world = new World(rules, seed: 1084);
                world.Connect(world.AddPlace("town_1", "Pravend"), world.AddPlace("village_1", "Larnac"));
                return;
            }
            world = new World(rules, Convert.FromBase64String(campaign.SocialSave), out var report);
            if (report.Text.Length > 0) Console.WriteLine(report);
        }

        /// <summary>Those who have been here before come back with their memories.</summary>
        public void OnTavernEntered(string town)
        {
            foreach (var hero in campaign.Heroes)
            {
                world.Recall(new Newcomer(hero.Id, hero.Name)
                {
                    Place = world.FindPlace(town),
                    Facts = { ["culture"] = hero.Culture, ["generosity"] = hero.Generosity, ["gold"] = hero.Gold },
                });
            }
        }

        public void OnVillageRaided(Hero raider, string village) => world.Report("raid", raider.Id, village);

        public void OnDayPassed() => world.AdvanceCalendar(TimeSpan.FromDays(1));

        public void OnSave() => campaign.SocialSave = Convert.ToBase64String(world.Save());

        public void OnFrame(float seconds)
        {
            world.Advance(seconds);
            while (world.NextEvent() is { } next)
            {
                switch (next)
                {
                    case LineEvent line:
                        Console.WriteLine($"{line.Speaker} to {line.Listener}: {line.Text}");
                        break;
                    case EmotionEvent felt:
                        Console.WriteLine($"  ({felt.Character} feels {felt.Emotion})");
                        break;
                    case RumorEvent { Step: RumorStep.Started } news:
                        Console.WriteLine($"  (news in {news.Place}: {news.Rumor.Text})");
                        break;
                    case EffectEvent { Change: { Fact: "gold" } change }:
                        Pay(change);
                        break;
                }
            }
        }

        public void Dispose() => world.Dispose();

        // Gold is the game's, so the rules only ask for it to change.
        private void Pay(Change change)
        {
            string id = world.Who(change.Subjects[0].Character).Key;
            var hero = campaign.Heroes.Find(hero => hero.Id == id)!;
            hero.Gold += change.To.Number - change.From.Number;
            world.Set("gold", change.Of, hero.Gold);
        }
    }
}

using System.Collections.Generic;

namespace Cif.Sample
{
    /// <summary>A person as the game knows them.</summary>
    internal sealed class Hero
    {
        public Hero(string id, string name, string culture, int generosity, int gold) =>
            (Id, Name, Culture, Generosity, Gold) = (id, name, culture, generosity, gold);

        public string Id { get; }
        public string Name { get; }
        public string Culture { get; }
        public int Generosity { get; }
        public double Gold { get; set; }
    }

    /// <summary>Stands in for the game's own state, which the game saves in its own way.</summary>
    internal sealed class Campaign
    {
        public List<Hero> Heroes { get; } = new()
        {
            new("lord_1", "Aldric", "vlandia", generosity: 1, gold: 400),
            new("lord_2", "Svana", "sturgia", generosity: -2, gold: 150),
            new("wanderer_1", "Ciara", "battania", generosity: 2, gold: 30),
            new("notable_1", "Menas", "empire", generosity: 0, gold: 220),
            new("notable_2", "Yasmin", "aserai", generosity: -1, gold: 90),
        };

        /// <summary>The whole social world, in one field of the game's save.</summary>
        public string? SocialSave { get; set; }
    }
}

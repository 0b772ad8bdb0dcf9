using System.Collections.Generic;
using Cif.Interop;

namespace Cif
{
    /// <summary>A character, named so that it can be shown even after it is gone. It serves wherever its id does.</summary>
    public readonly struct Character
    {
        internal Character(in RawNamed raw)
        {
            Id = (CharacterId)raw.Id;
            Key = Utf8.Read(raw.Key);
            Name = Utf8.Read(raw.Name);
        }

        public CharacterId Id { get; }
        /// <summary>The game's own id for it.</summary>
        public string Key { get; }
        public string Name { get; }

        public static implicit operator CharacterId(Character named) => named.Id;
        public override string ToString() => Name;
    }

    /// <summary>A place, named so that it can be shown even after it is gone. It serves wherever its id does.</summary>
    public readonly struct Place
    {
        internal Place(in RawNamed raw)
        {
            Id = (PlaceId)raw.Id;
            Key = Utf8.Read(raw.Key);
            Name = Utf8.Read(raw.Name);
        }

        public PlaceId Id { get; }
        /// <summary>The game's own id for it.</summary>
        public string Key { get; }
        public string Name { get; }

        public static implicit operator PlaceId(Place named) => named.Id;
        public override string ToString() => Name;
    }

    /// <summary>A character to be made.</summary>
    public sealed class Newcomer
    {
        /// <param name="key">The game's own id for them.</param>
        /// <param name="name">What lines call them.</param>
        public Newcomer(string key, string name) => (Key, Name) = (key, name);

        public string Key { get; }
        public string Name { get; }
        public PlaceId Place { get; set; }
        /// <summary>The player acts only through the game, and starts with every trait at 0.</summary>
        public bool IsPlayer { get; set; }
        /// <summary>Set before the rest are rolled, so that rolls can lean on them.</summary>
        public Dictionary<string, Value> Facts { get; } = new();
    }

    public readonly struct Emotion
    {
        internal Emotion(in RawEmotion raw)
        {
            Name = Utf8.Read(raw.Name);
            Intensity = raw.Intensity;
        }

        public string Name { get; }
        public double Intensity { get; }
    }
}

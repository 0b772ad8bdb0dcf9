using System.Collections.Generic;
using Cif.Interop;
using static Cif.Interop.Native;

namespace Cif
{
    public sealed partial class World
    {
        /// <summary>Adds a scene, or else the default one, unless it was added before. Gives its first place.</summary>
        public PlaceId AddScene(string? name = null)
        {
            lock (cif) return cif.Check(cif_add_scene(cif, world, Utf8.OfOptional(name), out var result), result);
        }

        /// <summary>Makes a character. Its rolls follow from the world's seed and its key.</summary>
        public CharacterId Spawn(Newcomer newcomer)
        {
            using var pins = new Pins();
            var raw = pins.Newcomer(newcomer);
            lock (cif) return cif.Check(cif_spawn(cif, world, ref raw, out var result), result);
        }

        /// <summary>Brings back whoever has the newcomer's key, as they were, or else spawns them.</summary>
        public CharacterId Recall(Newcomer newcomer)
        {
            using var pins = new Pins();
            var raw = pins.Newcomer(newcomer);
            lock (cif) return cif.Check(cif_recall(cif, world, ref raw, out var result), result);
        }

        /// <summary>Moves a character to a place, or out of all. Their exchange, if any, is broken off.</summary>
        public void MoveTo(CharacterId who, PlaceId place)
        {
            lock (cif) cif.Check(cif_move_to(cif, world, who, place));
        }

        /// <summary>Removes a character for good. Their id stays dead, and their key is free again.</summary>
        public void Kill(CharacterId who)
        {
            lock (cif) cif.Check(cif_kill(cif, world, who));
        }

        /// <summary>Adds a live place.</summary>
        public PlaceId AddPlace(string key, string name)
        {
            lock (cif) return cif.Check(cif_add_place(cif, world, Utf8.Of(key), Utf8.Of(name), out var result), result);
        }

        /// <summary>Joins two places by a road, which makes them near each other.</summary>
        public void Connect(PlaceId a, PlaceId b)
        {
            lock (cif) cif.Check(cif_connect(cif, world, a, b));
        }

        /// <summary>Only in a live place do people talk and timed triggers run. A dormant one costs nothing.</summary>
        public void SetLive(PlaceId place, bool isLive)
        {
            lock (cif) cif.Check(cif_set_live(cif, world, place, ToFlag(isLive)));
        }

        public bool IsLive(PlaceId place)
        {
            lock (cif) return cif.Check(cif_is_live(cif, world, place, out var result), result) == Flag.Yes;
        }

        /// <summary>The character with the game's own id, or nobody.</summary>
        public CharacterId Find(string key)
        {
            lock (cif) return cif.Check(cif_find(cif, world, Utf8.Of(key), out var result), result);
        }

        /// <summary>The place with the game's own id, or nowhere.</summary>
        public PlaceId FindPlace(string key)
        {
            lock (cif) return cif.Check(cif_find_place(cif, world, Utf8.Of(key), out var result), result);
        }

        /// <summary>The player, or nobody.</summary>
        public CharacterId Player()
        {
            lock (cif) return cif.Check(cif_player(cif, world, out var result), result);
        }

        public Character Who(CharacterId who)
        {
            lock (cif) return new(cif.Check(cif_who(cif, world, who, out var result), result));
        }

        public Place? Whereabouts(CharacterId who)
        {
            lock (cif) return cif.Check(cif_whereabouts(cif, world, who, out var result), result).OptionalPlace();
        }

        /// <summary>Everyone alive.</summary>
        public IReadOnlyList<Character> Characters()
        {
            lock (cif) return cif.Check(cif_characters(cif, world, out var result), result).Read((RawNamed who) => new Character(who));
        }

        public IReadOnlyList<Place> Places()
        {
            lock (cif) return cif.Check(cif_places(cif, world, out var result), result).Read((RawNamed place) => new Place(place));
        }

        /// <summary>Those in a place, in order of arrival.</summary>
        public IReadOnlyList<Character> Cast(PlaceId place)
        {
            lock (cif) return cif.Check(cif_cast(cif, world, place, out var result), result).Read((RawNamed who) => new Character(who));
        }

        /// <summary>Everyone toward whom someone holds a value.</summary>
        public IReadOnlyList<Character> Acquaintances(CharacterId who)
        {
            lock (cif) return cif.Check(cif_acquaintances(cif, world, who, out var result), result).Read((RawNamed who) => new Character(who));
        }

        /// <summary>The places that a road joins to this one.</summary>
        public IReadOnlyList<PlaceId> Roads(PlaceId place)
        {
            lock (cif) return cif.Check(cif_roads(cif, world, place, out var result), result).Read((uint id) => (PlaceId)id);
        }
    }
}

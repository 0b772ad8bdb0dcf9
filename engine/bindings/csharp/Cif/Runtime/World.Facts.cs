using System;
using Cif.Interop;
using static Cif.Interop.Native;

namespace Cif
{
    public sealed partial class World
    {
        /// <summary>
        /// A number is clamped to its range, but a negative one is refused where the range has none. What the
        /// game sets is never forgotten.
        /// </summary>
        public void Set(string fact, Of of, Value value)
        {
            using var pins = new Pins();
            lock (cif) cif.Check(cif_set(cif, world, Utf8.Of(fact), of, value.Raw(pins)));
        }

        public Value Get(string fact, Of of = default)
        {
            lock (cif) return new(cif.Check(cif_get(cif, world, Utf8.Of(fact), of, out var result), result));
        }

        /// <summary>Sets what someone believes of a feeling or a secret.</summary>
        public void SetBelief(CharacterId believer, string fact, Of of, Value value)
        {
            using var pins = new Pins();
            lock (cif) cif.Check(cif_set_belief(cif, world, believer, Utf8.Of(fact), of, value.Raw(pins)));
        }

        /// <summary>What someone believes of a fact. Of a public one, that is the truth.</summary>
        public Value Belief(CharacterId believer, string fact, Of of = default)
        {
            lock (cif) return new(cif.Check(cif_belief(cif, world, believer, Utf8.Of(fact), of, out var result), result));
        }

        /// <summary>Reports one of the packs' events, and runs all that follows from it.</summary>
        public void Report(string name, params Value[] arguments)
        {
            using var pins = new Pins();
            var raw = pins.Array(Array.ConvertAll(arguments, value => value.Raw(pins)));
            lock (cif) cif.Check(cif_report(cif, world, Utf8.Of(name), raw, arguments.Length));
        }
    }
}

using System.Collections.Generic;
using System.Runtime.InteropServices;
using Cif.Interop;

namespace Cif
{
    public sealed class Change
    {
        internal Change(in RawChange raw)
        {
            Fact = Utf8.Read(raw.Fact);
            FactKind = raw.FactKind;
            Subjects = raw.Subjects.Read((RawValue subject) => new Value(subject));
            From = new(raw.From);
            To = new(raw.To);
        }

        public string Fact { get; }
        public FactKind FactKind { get; }
        /// <summary>A character, two characters, a place, or for a fact of the world none.</summary>
        public IReadOnlyList<Value> Subjects { get; }
        public Value From { get; }
        public Value To { get; }

        /// <summary>The subjects, for <see cref="World.Set"/>.</summary>
        public Of Of => Subjects.Count switch
        {
            0 => Of.World,
            1 when Subjects[0].Kind == ValueKind.Place => (Of)Subjects[0].Place,
            1 => (Of)Subjects[0].Character,
            _ => Of.Pair(Subjects[0].Character, Subjects[1].Character),
        };
    }

    public sealed class Rumor
    {
        internal Rumor(in RawRumor raw)
        {
            Id = raw.Id;
            Topic = Utf8.Read(raw.Topic);
            Text = Utf8.Read(raw.Text);
            Interest = raw.Interest;
            IsLie = raw.IsLie == Flag.Yes;
        }

        public RumorId Id { get; }
        /// <summary>Its kind.</summary>
        public string Topic { get; }
        public string Text { get; }
        public double Interest { get; }
        public bool IsLie { get; }
    }

    /// <summary>An explanation or a report.</summary>
    public sealed class Account
    {
        internal Account(in RawAccount raw)
        {
            Text = Utf8.Read(raw.Text);
            Json = Utf8.Read(raw.Json);
        }

        /// <summary>For people to read.</summary>
        public string Text { get; }
        /// <summary>For tools: all of it, as data.</summary>
        public string Json { get; }

        public override string ToString() => Text;
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Appraisal
    {
        public Cause Cause { get; }
        public Level Unexpectedness { get; }
        public Level Relevance { get; }
        public Level Probability { get; }
        public Level Discrepancy { get; }
        public Level Conduciveness { get; }
        public Level Control { get; }
        public Level Power { get; }
        public Level Adjustment { get; }
    }
}

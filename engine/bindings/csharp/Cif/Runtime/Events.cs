using System;
using System.Collections.Generic;
using Cif.Interop;

namespace Cif
{
    /// <summary>What a world tells its game.</summary>
    public abstract class WorldEvent
    {
        internal WorldEvent(in RawEvent raw)
        {
            Time = TimeSpan.FromTicks(raw.TimeMs * TimeSpan.TicksPerMillisecond);
            Place = raw.Place.OptionalPlace();
        }

        /// <summary>Talk time.</summary>
        public TimeSpan Time { get; }
        public Place? Place { get; }
    }

    /// <summary>One character has set out to talk to another.</summary>
    public sealed class ApproachEvent : WorldEvent
    {
        internal ApproachEvent(in RawEvent raw) : base(raw)
        {
            Parties = new(raw.What.Approach);
        }

        public Parties Parties { get; }
    }

    public sealed class LineEvent : WorldEvent
    {
        internal LineEvent(in RawEvent raw) : base(raw)
        {
            Exchange = raw.What.Line.Exchange;
            Speaker = new(raw.What.Line.Speaker);
            Listener = new(raw.What.Line.Listener);
            Text = Utf8.Read(raw.What.Line.Text);
            Tone = raw.What.Line.Tone;
            Key = raw.What.Line.Key;
        }

        public ExchangeId Exchange { get; }
        public Character Speaker { get; }
        public Character Listener { get; }
        public string Text { get; }
        public Tone Tone { get; }
        /// <summary>Names the line in every language and version of its pack, for a game that voices it.</summary>
        public ulong Key { get; }
    }

    /// <summary>An exchange waits for the player: see <see cref="World.Prompt"/>.</summary>
    public sealed class PromptEvent : WorldEvent
    {
        internal PromptEvent(in RawEvent raw) : base(raw)
        {
            Exchange = raw.What.Prompt;
        }

        public ExchangeId Exchange { get; }
    }

    /// <summary>An exchange has run to its end.</summary>
    public sealed class ExchangeEvent : WorldEvent
    {
        internal ExchangeEvent(in RawEvent raw) : base(raw)
        {
            Parties = new(raw.What.Exchange.Parties);
            Outcome = raw.What.Exchange.Outcome;
            Changes = raw.What.Exchange.Changes.Read((RawChange change) => new Change(change));
        }

        public Parties Parties { get; }
        public Outcome Outcome { get; }
        public IReadOnlyList<Change> Changes { get; }
    }

    public sealed class BrokenOffEvent : WorldEvent
    {
        internal BrokenOffEvent(in RawEvent raw) : base(raw)
        {
            Parties = new(raw.What.BrokenOff.Parties);
            Reason = raw.What.BrokenOff.Reason;
        }

        public Parties Parties { get; }
        public Breach Reason { get; }
    }

    /// <summary>An emotion, with all that a game needs to drive a face.</summary>
    public sealed class EmotionEvent : WorldEvent
    {
        internal EmotionEvent(in RawEvent raw) : base(raw)
        {
            Character = new(raw.What.Emotion.Character);
            Emotion = Utf8.Read(raw.What.Emotion.Emotion);
            Intensity = raw.What.Emotion.Intensity;
            Lasts = TimeSpan.FromTicks(raw.What.Emotion.LastsMs * TimeSpan.TicksPerMillisecond);
            Culprit = raw.What.Emotion.Culprit.OptionalCharacter();
            Source = Utf8.Read(raw.What.Emotion.Source);
            Goal = Utf8.ReadOptional(raw.What.Emotion.Goal);
            Appraisal = raw.What.Emotion.Appraisal;
        }

        public Character Character { get; }
        public string Emotion { get; }
        public double Intensity { get; }
        public TimeSpan Lasts { get; }
        /// <summary>Who caused it, if anyone did.</summary>
        public Character? Culprit { get; }
        /// <summary>The trigger or interaction that asked for the appraisal.</summary>
        public string Source { get; }
        /// <summary>The goal that decided it.</summary>
        public string? Goal { get; }
        public Appraisal Appraisal { get; }
    }

    /// <summary>A rumor starts or spreads.</summary>
    public sealed class RumorEvent : WorldEvent
    {
        internal RumorEvent(in RawEvent raw) : base(raw)
        {
            Step = raw.What.Rumor.Step;
            Rumor = new(raw.What.Rumor.Rumor);
            Teller = raw.What.Rumor.Teller.OptionalCharacter();
            Hearer = raw.What.Rumor.Hearer.OptionalCharacter();
        }

        public RumorStep Step { get; }
        public Rumor Rumor { get; }
        /// <summary>Who told it, carried it here, made it up or exposed it.</summary>
        public Character? Teller { get; }
        public Character? Hearer { get; }
    }

    /// <summary>The game is asked to change one of its own facts, and then to set it.</summary>
    public sealed class EffectEvent : WorldEvent
    {
        internal EffectEvent(in RawEvent raw) : base(raw)
        {
            Change = new(raw.What.Effect);
        }

        public Change Change { get; }
    }

    /// <summary>An event of the pack's own.</summary>
    public sealed class EmittedEvent : WorldEvent
    {
        internal EmittedEvent(in RawEvent raw) : base(raw)
        {
            Name = Utf8.Read(raw.What.Emitted.Event);
            Arguments = raw.What.Emitted.Arguments.Read((RawField field) => (Utf8.Read(field.Name), new Value(field.Value)));
        }

        public string Name { get; }
        public IReadOnlyList<(string Name, Value Value)> Arguments { get; }
    }

    /// <summary>An effect has moved a character to the event's place.</summary>
    public sealed class MovedEvent : WorldEvent
    {
        internal MovedEvent(in RawEvent raw) : base(raw)
        {
            Character = new(raw.What.Moved.Character);
            From = raw.What.Moved.From.OptionalPlace();
        }

        public Character Character { get; }
        public Place? From { get; }
    }

    /// <summary>Rules ran into a limit, and what was left of their work was dropped.</summary>
    public sealed class OverrunEvent : WorldEvent
    {
        internal OverrunEvent(in RawEvent raw) : base(raw)
        {
            Limit = Utf8.Read(raw.What.Overrun.Limit);
            Rules = raw.What.Overrun.Rules.Texts();
        }

        public string Limit { get; }
        /// <summary>Each rule's name, file and line.</summary>
        public IReadOnlyList<string> Rules { get; }
    }

    /// <summary>The game let this many events pile up, and the oldest are lost.</summary>
    public sealed class DroppedEvent : WorldEvent
    {
        internal DroppedEvent(in RawEvent raw) : base(raw)
        {
            Count = raw.What.Dropped;
        }

        public long Count { get; }
    }
}

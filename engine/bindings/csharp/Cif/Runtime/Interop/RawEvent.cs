using System;
using System.Runtime.InteropServices;

namespace Cif.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct RawEvent
    {
        public long TimeMs;
        public RawNamed Place;
        public RawTag Tag;
        public RawWhat What;

        public readonly WorldEvent Read() => Tag switch
        {
            RawTag.Approach => new ApproachEvent(this),
            RawTag.Line => new LineEvent(this),
            RawTag.Prompt => new PromptEvent(this),
            RawTag.Exchange => new ExchangeEvent(this),
            RawTag.BrokenOff => new BrokenOffEvent(this),
            RawTag.Emotion => new EmotionEvent(this),
            RawTag.Rumor => new RumorEvent(this),
            RawTag.Effect => new EffectEvent(this),
            RawTag.Emitted => new EmittedEvent(this),
            RawTag.Moved => new MovedEvent(this),
            RawTag.Overrun => new OverrunEvent(this),
            RawTag.Dropped => new DroppedEvent(this),
            _ => throw new CifException(Status.Unsupported, "the native library is newer than this wrapper"),
        };
    }

    internal enum RawTag { Approach, Line, Prompt, Exchange, BrokenOff, Emotion, Rumor, Effect, Emitted, Moved, Overrun, Dropped }

    [StructLayout(LayoutKind.Explicit)]
    internal struct RawWhat
    {
        [FieldOffset(0)] public RawParties Approach;
        [FieldOffset(0)] public RawLine Line;
        [FieldOffset(0)] public ExchangeId Prompt;
        [FieldOffset(0)] public RawExchange Exchange;
        [FieldOffset(0)] public RawBrokenOff BrokenOff;
        [FieldOffset(0)] public RawStirring Emotion;
        [FieldOffset(0)] public RawHearsay Rumor;
        [FieldOffset(0)] public RawChange Effect;
        [FieldOffset(0)] public RawEmitted Emitted;
        [FieldOffset(0)] public RawMoved Moved;
        [FieldOffset(0)] public RawOverrun Overrun;
        [FieldOffset(0)] public long Dropped;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawLine
    {
        public ExchangeId Exchange;
        public RawNamed Speaker, Listener;
        public IntPtr Text;
        public Tone Tone;
        public ulong Key;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawExchange
    {
        public RawParties Parties;
        public Outcome Outcome;
        public RawList Changes;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawBrokenOff
    {
        public RawParties Parties;
        public Breach Reason;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawStirring
    {
        public RawNamed Character;
        public IntPtr Emotion;
        public double Intensity;
        public long LastsMs;
        public RawNamed Culprit;
        public IntPtr Source, Goal;
        public Appraisal Appraisal;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawHearsay
    {
        public RumorStep Step;
        public RawRumor Rumor;
        public RawNamed Teller, Hearer;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawEmitted
    {
        public IntPtr Event;
        public RawList Arguments;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawMoved
    {
        public RawNamed Character, From;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawOverrun
    {
        public IntPtr Limit;
        public RawList Rules;
    }
}

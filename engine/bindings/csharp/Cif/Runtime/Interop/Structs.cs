using System;
using System.Runtime.InteropServices;

namespace Cif.Interop
{
    // The structs of cif.h, field for field.

    /// <summary>C's one-byte bool.</summary>
    internal enum Flag : byte { No, Yes }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawList
    {
        public IntPtr Items;
        public nint Count;

        public readonly T[] Read<TRaw, T>(Func<TRaw, T> read) where TRaw : struct
        {
            var items = Count == 0 ? Array.Empty<T>() : new T[Count];
            int size = Marshal.SizeOf<TRaw>();
            for (int i = 0; i < items.Length; i++) items[i] = read(Marshal.PtrToStructure<TRaw>(Items + i * size));
            return items;
        }

        public readonly string[] Texts() => Read((IntPtr text) => Utf8.Read(text));

        public readonly byte[] Bytes()
        {
            var bytes = new byte[Count];
            Marshal.Copy(Items, bytes, 0, bytes.Length);
            return bytes;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawNamed
    {
        public uint Id;
        public IntPtr Key, Name;

        public readonly Character? OptionalCharacter() => Id == 0 ? null : new Character(this);
        public readonly Place? OptionalPlace() => Id == 0 ? null : new Place(this);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawValue
    {
        public ValueKind Kind;
        public double Number;
        public IntPtr Text;
        public RawNamed Named;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawField
    {
        public IntPtr Name;
        public RawValue Value;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawNewcomer
    {
        public IntPtr Key, Name;
        public PlaceId Place;
        public Flag IsPlayer;
        public IntPtr Facts;
        public nint FactCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawParties
    {
        public ExchangeId Exchange;
        public RawNamed Initiator, Receiver;
        public IntPtr Interaction, Intent;
        public RawNamed About;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawChange
    {
        public IntPtr Fact;
        public FactKind FactKind;
        public RawList Subjects;
        public RawValue From, To;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawRumor
    {
        public RumorId Id;
        public IntPtr Topic, Text;
        public double Interest;
        public Flag IsLie;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawEmotion
    {
        public IntPtr Name;
        public double Intensity;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawProposal
    {
        public CharacterId Initiator, Receiver;
        public IntPtr Interaction, Intent;
        public CharacterId About;
        public RumorId Rumor;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawOffer
    {
        public RawProposal Proposal;
        public RawNamed About;
        public RawRumor Rumor;
        public double Score;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawChoice
    {
        public IntPtr Text;
        public Tone Tone;
        public int Intensity;
        public Outcome Outcome;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawPrompt
    {
        public RawParties Parties;
        public RawList Choices;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawAccount
    {
        public IntPtr Text, Json;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawLoaded
    {
        public ulong World;
        public RawAccount Report;
    }
}

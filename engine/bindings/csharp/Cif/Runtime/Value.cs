using System;
using System.Globalization;
using System.Runtime.InteropServices;
using Cif.Interop;

namespace Cif
{
    /// <summary>
    /// What a fact or an argument holds; the default is nothing. A text also serves for a value of a list,
    /// such as a culture, and for the key of a character or a place.
    /// </summary>
    public readonly struct Value
    {
        private readonly double number;
        private readonly string? text;
        private readonly uint id;

        private Value(ValueKind kind, double number = 0, string? text = null, uint id = 0) =>
            (Kind, this.number, this.text, this.id) = (kind, number, text, id);

        internal Value(in RawValue raw)
            : this(raw.Kind, raw.Number, Utf8.ReadOptional(raw.Kind == ValueKind.Text ? raw.Text : raw.Named.Key), raw.Named.Id) { }

        public ValueKind Kind { get; }
        public bool Bool => As(ValueKind.Bool).number != 0;
        public double Number => As(ValueKind.Number).number;
        public string Text => As(ValueKind.Text).text!;
        public CharacterId Character => Kind == ValueKind.Nothing ? CharacterId.Nobody : (CharacterId)As(ValueKind.Character).id;
        public PlaceId Place => Kind == ValueKind.Nothing ? PlaceId.Nowhere : (PlaceId)As(ValueKind.Place).id;

        public static implicit operator Value(bool flag) => new(ValueKind.Bool, flag ? 1 : 0);
        public static implicit operator Value(double number) => new(ValueKind.Number, number);
        public static implicit operator Value(int number) => new(ValueKind.Number, number);
        public static implicit operator Value(string? text) => text is null ? default : new(ValueKind.Text, text: text);
        public static implicit operator Value(CharacterId id) => id == 0 ? default : new(ValueKind.Character, id: (uint)id);
        public static implicit operator Value(PlaceId id) => id == 0 ? default : new(ValueKind.Place, id: (uint)id);
        public static implicit operator Value(Character character) => character.Id;
        public static implicit operator Value(Place place) => place.Id;

        /// <summary>The same in every culture. A character or a place that the world gave is its key.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Bool => Bool ? "true" : "false",
            ValueKind.Number => number.ToString(CultureInfo.InvariantCulture),
            _ => text ?? "",
        };

        internal RawValue Raw(Pins pins) => new() { Kind = Kind, Number = number, Text = pins.Text(text), Named = { Id = id } };

        private Value As(ValueKind kind) => Kind == kind ? this : throw new InvalidCastException($"this value is {Kind}, not {kind}");
    }

    /// <summary>Whom or what a fact is about: a character, a pair, a place, or by default the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Of
    {
        private readonly CharacterId character, toward;
        private readonly PlaceId place;

        private Of(CharacterId character = 0, CharacterId toward = 0, PlaceId place = 0) =>
            (this.character, this.toward, this.place) = (character, toward, place);

        public static Of World => default;
        public static Of Pair(CharacterId character, CharacterId toward) => new(character, toward);

        public static implicit operator Of(CharacterId character) => new(character);
        public static implicit operator Of(Character character) => character.Id;
        public static implicit operator Of(PlaceId place) => new(place: place);
        public static implicit operator Of(Place place) => place.Id;
    }
}

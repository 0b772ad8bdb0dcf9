namespace Cif
{
    /// <summary>Names a character for as long as it lives, in saves too.</summary>
    public enum CharacterId : uint { Nobody }

    public enum PlaceId : uint { Nowhere }

    public enum ExchangeId : ulong { None }

    /// <summary>Shared by every copy of one rumor.</summary>
    public enum RumorId : uint { None }

    public enum ValueKind { Nothing, Bool, Number, Text, Character, Place }

    public enum FactKind { Trait, Status, Feeling, Relation, Fact, GameFact, Derived }

    public enum Tone { Rude, Normal, Cordial }

    public enum Outcome { None, Positive, Neutral, Negative }

    /// <summary>Why an exchange was broken off.</summary>
    public enum Breach { Left, Interrupted, Requirements, Waited, Dormant, Content }

    public enum RumorStep { Started, Carried, Believed, Doubted, Repeated, Exposed }

    public enum Cause { Self, Other, Chance }

    public enum Level : sbyte { VeryLow = -2, Low, Medium, High, VeryHigh }
}

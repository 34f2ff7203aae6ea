"""Work that needs judgement, handed to an agent or a model. The core checks each answer, and a person decides."""

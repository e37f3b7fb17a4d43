"""Electronic invoices: ZUGFeRD, Factur-X and XRechnung, in CII or UBL syntax."""

variable "team" {
  type = string
}

variable "instance_class" {
  type = string
}

variable "subnet_group" {
  type = string
}

variable "security_group" {
  type = string
}

resource "random_password" "admin" {
  length  = 32
  special = false
}

resource "aws_db_instance" "this" {
  identifier                = "acme-${var.team}"
  engine                    = "postgres"
  instance_class            = var.instance_class
  allocated_storage         = 50
  storage_encrypted         = true
  db_subnet_group_name      = var.subnet_group
  vpc_security_group_ids    = [var.security_group]
  username                  = var.team
  password                  = random_password.admin.result
  final_snapshot_identifier = "acme-${var.team}-final"

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_secretsmanager_secret" "admin" {
  name = "databases/${var.team}"
}

resource "aws_secretsmanager_secret_version" "admin" {
  secret_id     = aws_secretsmanager_secret.admin.id
  secret_string = random_password.admin.result
}

output "secret_arn" {
  value = aws_secretsmanager_secret.admin.arn
}
